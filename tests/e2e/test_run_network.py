"""A sandboxed command reaches the hosts and ports that are listed, and no others."""

import json
import os
import urllib.request

import pytest
from harness import free_port, need, wait_until
from services import accepts, secure_server, ssh_server, upstream_proxy

CURL = "curl -fsS -m 20"
THROUGH_PROXY = {
    "http": f"{CURL} --noproxy ''",
    "connect": f"{CURL} --noproxy '' --proxytunnel",
    "socks": f"{CURL} --noproxy '' --proxy socks5h://${{HTTP_PROXY#http://}}",
}
FETCH = """node -e 'fetch(process.argv[1]).then((reply) => reply.text()).then(console.log)'"""
JAVA = """
public class Get {
    public static void main(String[] urls) throws Exception {
        for (String url : urls) {
            var uri = java.net.URI.create(url);
            System.out.println(new String(uri.toURL().openStream().readAllBytes()));
            System.out.println(java.net.http.HttpClient.newHttpClient().send(
                java.net.http.HttpRequest.newBuilder(uri).build(),
                java.net.http.HttpResponse.BodyHandlers.ofString()).body());
        }
    }
}
"""


def hosts_in(denials):
    return [denial["target"] for denial in denials if denial["kind"] == "host"]


@pytest.mark.parametrize("setting", ["domains", "host_ports"])
def test_a_listed_port_answers_and_another_is_explained(box, setting):
    listed, other = box.web_server(), box.web_server()
    box.policy(**{setting: [f"127.0.0.1:{listed}" if setting == "domains" else listed]})
    assert box.ok(f"{CURL} 127.0.0.1:{listed} localhost:{listed}") == "hellohello"
    result, report = box.report(f"{CURL} 127.0.0.1:{other}")
    assert (result.returncode, result.stdout) == (7, "")
    assert hosts_in(report["denials"]) == [f"127.0.0.1:{other}"]
    assert f"Add {other} to sandbox.host_ports" in result.stderr
    assert f"127.0.0.1:{other}" in box.odh("log", "--json").stdout


def test_a_port_below_1024(box):
    if os.geteuid() != 0:
        pytest.skip("only root can serve on such a port")
    port = box.web_server(port=next(port for port in range(900, 1024) if not accepts(port)))
    box.refused(f"{CURL} 127.0.0.1:{port}")
    box.policy(host_ports=[port])
    assert box.ok(f"{CURL} 127.0.0.1:{port}") == "hello"


@pytest.mark.parametrize("protocol", THROUGH_PROXY)
def test_the_proxy_from_inside(box, protocol):
    listed, other = box.web_server(), box.web_server()
    box.policy(domains=[f"127.0.0.1:{listed}"])
    assert box.ok(f"{THROUGH_PROXY[protocol]} 127.0.0.1:{listed}") == "hello"
    result, report = box.report(f"{THROUGH_PROXY[protocol]} 127.0.0.1:{other}")
    assert result.returncode != 0 and result.stdout == ""
    (denial,) = report["denials"]
    assert denial["target"] == f"127.0.0.1:{other}" and denial["remedy"] in result.stderr


def test_the_host_reaches_an_exposed_port_only(box):
    exposed = free_port()
    private = wait_until(lambda: (port := free_port()) != exposed and port)
    box.policy(expose_ports=[exposed])
    box.write("page", "from inside")
    serve = (
        "python3 -m http.server -b 127.0.0.1 {0} &>/dev/null &\n"
        "until curl -so /dev/null localhost:{0}; do sleep 0.05; done\n"
    )
    run = box.paused(serve.format(exposed) + serve.format(private), "")
    wait_until(lambda: accepts(exposed))
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    assert opener.open(f"http://127.0.0.1:{exposed}/page").read() == b"from inside"
    assert not accepts(private)
    run.communicate("\n")
    wait_until(lambda: not accepts(exposed))


def test_odhs_own_port_is_refused_even_if_listed(native):
    own, other = native.server.port, native.web_server()
    native.policy(host_ports=[own, other], domains=["localhost"])
    for curl in (f"{CURL} --noproxy '*'", *THROUGH_PROXY.values()):
        assert native.ok(f"{curl} 127.0.0.1:{other}") == "hello"
        result, report = native.report(f"{curl} 127.0.0.1:{own}")
        assert result.returncode != 0 and result.stdout == ""
        assert hosts_in(report["denials"]) == [f"127.0.0.1:{own}"]


@pytest.mark.parametrize("how", ["terminate", "kill"])
def test_the_network_fails_closed_when_the_server_stops(native, how):
    port = native.web_server()
    native.policy(domains=[f"127.0.0.1:{port}"])
    direct, proxied = f"{CURL} 127.0.0.1:{port}", f"{THROUGH_PROXY['http']} 127.0.0.1:{port}"
    run = native.paused(
        f"{direct} > before; {proxied} >> before",
        f"{direct}; echo $?; {proxied}; echo $?; echo on > after; exit 5",
    )
    getattr(native.server.process, how)()
    native.server.process.wait(20)
    out, err = run.communicate("\n")
    assert (run.returncode, out) == (5, "7\n7\n") and "server stopped" in err
    assert native.host("cat before after") == "hellohelloon\n"


@pytest.fixture
def internet(native):
    """Makes allowed.test answer over http and https. Gives the hosts that were asked for."""
    secure, certificate = secure_server(native, "allowed.test")
    proxy, asked = upstream_proxy(native, {80: native.web_server(), 443: secure})
    native.policy(domains=["allowed.test"], upstream_proxy=proxy)
    native.env["NODE_EXTRA_CA_CERTS"] = str(certificate)
    return asked


def test_node_fetch_needs_no_set_up(native, internet):
    need("node")
    for scheme in ("http", "https"):
        result = native.run(f"{FETCH} {scheme}://allowed.test/")
        assert (result.stdout, result.stderr) == ("hello\n", "")
        assert "blocked host: other.test" in native.refused(f"{FETCH} {scheme}://other.test/")
    assert set(internet) == {"allowed.test"}


def test_node_fetch_reaches_the_sandboxs_own_loopback(native):
    need("node")
    script = """
        const server = require("http").createServer((_, reply) => reply.end("mine"));
        server.listen(0, async () => {
            for (const host of ["localhost", "127.0.0.1"])
                console.log(await (await fetch(`http://${host}:${server.address().port}`)).text());
            process.exit();
        });"""
    result = native.call(native.run_argv("--", "node", "-e", script))
    assert (result.stdout, result.stderr) == ("mine\n" * 2, "")


def test_nodes_own_warnings_still_show(native):
    need("node")
    assert "Warning: mine" in native.run("node -e 'process.emitWarning(`mine`)'").stderr


def test_java_needs_no_set_up(native, internet):
    need("javac")
    native.write("Get.java", JAVA)
    native.ok(
        "javac Get.java\n"
        "keytool -importcert -noprompt -file certificate.pem -keystore trust -storepass secret"
    )
    java = "java -Djavax.net.ssl.trustStore=trust -Djavax.net.ssl.trustStorePassword=secret Get"
    assert native.ok(f"{java} http://allowed.test/ https://allowed.test/") == "hello\n" * 4
    assert "blocked host: other.test" in native.refused(f"{java} https://other.test/")
    assert set(internet) == {"allowed.test"}


@pytest.mark.parametrize("box", ["native", "no-mounts"], indirect=True)
def test_git_over_ssh_works_once_the_agent_is_allowed(box):
    port, agent = ssh_server(box)
    box.repository()
    box.host("git init -q --bare ~/remote.git")
    remote = f"ssh://127.0.0.1:{port}{box.home}/remote.git"
    box.policy(domains=[f"127.0.0.1:{port}"])
    assert f"Add {agent} to sandbox.allow_unix_sockets" in box.refused(f"git push {remote} main")

    box.policy(allow_unix_sockets=[str(agent)])
    assert f"blocked host: 127.0.0.1:{port}" in box.refused(f"git push {remote} main")

    box.policy(domains=[f"127.0.0.1:{port}"], allow_unix_sockets=[str(agent)])
    result, report = box.report(f"git push -q {remote} main && git clone -q {remote} copy")
    assert (result.returncode, result.stderr, report["denials"]) == (0, "", [])
    assert (box.workspace / "copy/file").read_text() == "one\n"
    assert json.loads(box.odh("log", "--json").stdout)[0]["status"] == 0
