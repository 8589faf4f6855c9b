"""Servers on the host's loopback that stand in for the outside world."""

import select
import socket
import socketserver
import ssl
import subprocess
from urllib.parse import urlsplit

from harness import free_port, need, wait_until


def accepts(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def secure_server(box, name):
    """Serves "hello" over https as `name`. Returns the port and the certificate's file."""
    key, certificate = box.root / "key.pem", box.workspace / "certificate.pem"
    subprocess.run(
        [need("openssl"), *"req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256".split()]
        + ["-subj", f"/CN={name}", "-addext", f"subjectAltName=DNS:{name}"]
        + ["-keyout", key, "-out", certificate],
        check=True,
        capture_output=True,
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    return box.web_server(tls=context), certificate


def upstream_proxy(box, ports):
    """A company's proxy that leads port N of any name to loopback port `ports[N]`.

    Returns its URL and the list of the hosts that it was asked for.
    """
    asked = []

    class Handler(socketserver.StreamRequestHandler):
        rbufsize = 0

        def handle(self):
            method, target, version = self.rfile.readline().decode().split()
            url = urlsplit(f"//{target}" if method == "CONNECT" else target)
            asked.append(url.hostname)
            with socket.create_connection(("127.0.0.1", ports[url.port or 80])) as origin:
                if method == "CONNECT":
                    while self.rfile.readline().strip():
                        pass
                    self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
                else:
                    origin.sendall(f"{method} {url.path} {version}\r\n".encode())
                other = {origin: self.connection, self.connection: origin}
                while data := (ready := select.select(other, [], [])[0][0]).recv(65536):
                    other[ready].sendall(data)

    server = socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler)
    server.daemon_threads = True
    return f"http://127.0.0.1:{box.keep_serving(server)}", asked


def ssh_server(box):
    """Starts an sshd that the user knows, and an agent with a key that it accepts.

    Returns the server's port and the agent's socket.
    """
    port, folder, agent = free_port(), box.home / ".ssh", box.root / "agent.sock"
    box.host(
        "mkdir ~/.ssh; cd ~/.ssh\n"
        "for key in host id_ed25519; do ssh-keygen -q -t ed25519 -N '' -f $key; done\n"
        f'echo "[127.0.0.1]:{port} $(cat host.pub)" > known_hosts'
    )
    settings = (
        f"ListenAddress 127.0.0.1:{port}\nHostKey {folder}/host\nPidFile none\nStrictModes no\n"
        f"AuthorizedKeysFile {folder}/id_ed25519.pub\nAuthenticationMethods publickey\n"
    )
    box.host("[ $(id -u) != 0 ] || mkdir -p /run/sshd")
    server = box.start([need("sshd"), "-De", "-f", box.write(folder / "sshd_config", settings)])
    wait_until(lambda: server.poll() is not None or accepts(port))
    assert server.poll() is None, server.stderr.read()
    box.start(["ssh-agent", "-D", "-a", agent]).stdout.readline()
    box.env["SSH_AUTH_SOCK"] = str(agent)
    box.host("ssh-add -q ~/.ssh/id_ed25519")
    return port, agent
