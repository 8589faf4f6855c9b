import type { Terminal } from "@xterm/xterm";
import { browserKey } from "../api/client";

export type LinkState = "connecting" | "open" | { exit: number };

const RETRY_MS = 1000;
const ACK_EVERY = 32 << 10;
const LARGEST_FRAME = 16 << 10;

/** Joins a screen to a shell, again after each loss. Returns the function that parts them. */
export function attach(
  screen: Terminal,
  path: string,
  report: (state: LinkState) => void,
): () => void {
  let socket: WebSocket;
  let timer = 0;
  let over = false;
  /** Old bytes still to be drawn. The screen's answers to queries in them must not reach the shell. */
  let replaying = 0;

  function send(data: string | Uint8Array, to = socket): void {
    if (to.readyState === WebSocket.OPEN) to.send(data);
  }
  function type(bytes: Uint8Array): void {
    if (replaying > 0) return;
    for (let at = 0; at < bytes.length; at += LARGEST_FRAME)
      send(bytes.subarray(at, at + LARGEST_FRAME));
  }
  function resize(): void {
    send(JSON.stringify({ resize: { rows: screen.rows, columns: screen.cols } }));
  }

  function connect(): void {
    const own = new WebSocket(`ws://${location.host}${path}`, [
      "odh",
      `odh-key.${browserKey() ?? ""}`,
    ]);
    let undrawn = 0;
    let drawn = 0;
    function draw(bytes: Uint8Array): void {
      undrawn += bytes.length;
      screen.write(bytes, () => {
        if (own === socket) replaying = Math.max(0, replaying - bytes.length);
        undrawn -= bytes.length;
        drawn += bytes.length;
        if (undrawn > 0 && drawn < ACK_EVERY) return;
        send(JSON.stringify({ ack: drawn }), own);
        drawn = 0;
      });
    }
    function obey({ replay, exit }: { replay?: number; exit?: number }): void {
      if (replay !== undefined) {
        replaying = replay;
        screen.write("\x1bc"); // A reset that waits its turn behind what is not drawn yet.
        report("open");
      } else if (exit !== undefined) {
        over = true;
        report({ exit });
      }
    }
    socket = own;
    own.binaryType = "arraybuffer";
    own.onopen = resize;
    own.onmessage = ({ data }: MessageEvent<string | ArrayBuffer>) => {
      if (typeof data === "string") obey(JSON.parse(data) as object);
      else draw(new Uint8Array(data));
    };
    own.onclose = () => {
      if (over) return;
      report("connecting");
      timer = setTimeout(connect, RETRY_MS);
    };
  }

  screen.onData((text) => type(new TextEncoder().encode(text)));
  screen.onBinary((text) => type(Uint8Array.from(text, (it) => it.charCodeAt(0))));
  screen.onResize(resize);
  connect();
  return () => {
    over = true;
    clearTimeout(timer);
    socket.close();
  };
}
