// Sends fetch through the sandbox's proxy on versions of Node that ignore NODE_USE_ENV_PROXY.
// Every Node process in a sandbox loads this, so it does nothing until the first fetch.

import type { Duplex } from "node:stream";

interface Destination {
  hostname: string;
  port: string;
  protocol: string;
  servername?: string | null;
}
type Connected = (error: Error | null, socket?: Duplex) => void;
type Agent = new (options: { connect: typeof connect }) => object;

function isDirect(host: string): boolean {
  return (process.env.NO_PROXY ?? "")
    .split(",")
    .some((entry) => entry === host || (entry.startsWith(".") && host.endsWith(entry)));
}

/* eslint-disable @typescript-eslint/no-require-imports -- loading these up front slows every start */
function connect(to: Destination, connected: Connected): void {
  const net = require("node:net") as typeof import("node:net");
  const http = require("node:http") as typeof import("node:http");
  const tls = require("node:tls") as typeof import("node:tls");
  const secure = to.protocol === "https:";
  const port = Number(to.port) || (secure ? 443 : 80);

  const whenOpen = (socket: Duplex, event: string, next: (socket: Duplex) => void): void => {
    socket.once("error", connected).once(event, () => {
      next(socket.off("error", connected));
    });
  };
  const finish = (socket: Duplex): void => {
    if (!secure) {
      connected(null, socket);
      return;
    }
    const servername = to.servername ?? (net.isIP(to.hostname) ? undefined : to.hostname);
    whenOpen(tls.connect({ socket, host: to.hostname, servername }), "secureConnect", (open) => {
      connected(null, open);
    });
  };

  const proxy = process.env.HTTPS_PROXY;
  if (!proxy || isDirect(to.hostname)) {
    whenOpen(net.connect(port, to.hostname), "connect", finish);
    return;
  }
  const path = `${net.isIPv6(to.hostname) ? `[${to.hostname}]` : to.hostname}:${port}`;
  http
    .request(proxy, { method: "CONNECT", path, headers: { host: path }, agent: false })
    .once("error", connected)
    .once("connect", (response, socket) => {
      if (response.statusCode === 200) {
        finish(socket);
        return;
      }
      socket.destroy();
      connected(new Error(`odh's proxy refused ${path}: ${String(response.statusMessage)}`));
    })
    .end();
}
/* eslint-enable @typescript-eslint/no-require-imports */

function useProxy(): void {
  // Any of fetch's classes loads its implementation, which publishes its agent under this key.
  new Headers();
  const key = Symbol.for("undici.globalDispatcher.1");
  const globals = globalThis as unknown as Record<symbol, { constructor: Agent } | undefined>;
  const agent = globals[key]?.constructor;
  // A program that installed a dispatcher of another kind keeps it.
  if (agent?.name.endsWith("Agent") && !/Proxy|Mock/.test(agent.name)) {
    globals[key] = new agent({ connect }) as { constructor: Agent };
  }
}

if (process.allowedNodeEnvironmentFlags.has("--use-env-proxy")) {
  // Node 22 calls its own proxy support experimental, on the stderr of every process.
  const printers = process.listeners("warning");
  process.removeAllListeners("warning").on("warning", (warning: NodeJS.ErrnoException) => {
    if (warning.code !== "UNDICI-EHPA") for (const print of printers) print(warning);
  });
} else if ("fetch" in globalThis) {
  const original = globalThis.fetch;
  let prepared = false;
  globalThis.fetch = (...request) => {
    if (!prepared) useProxy();
    prepared = true;
    return original(...request);
  };
}
