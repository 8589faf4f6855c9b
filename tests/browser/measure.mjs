// The browser's half of scripts/benchmarks/dashboard.py, which talks JSON with it.
import { execFile } from "node:child_process";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { launch } from "./browser.mjs";

const { link, checkouts, odh, env } = await json(process.stdin);
const { port, searchParams } = new URL(link);

const run = (word) =>
  promisify(execFile)(odh, ["run", "--", "true", word], { env, cwd: checkouts[0] });
const quantile = (values, q) => values.sort((a, b) => a - b)[Math.floor(q * (values.length - 1))];

/** In the page: `drawn(find)` gives what `find` finds, once a frame with that has been made. */
function addDrawn() {
  window.drawn = (find) =>
    new Promise((resolve) => {
      const observer = new MutationObserver(() => {
        const found = find();
        if (!found) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(found)));
      });
      observer.observe(document.body, { childList: true, subtree: true });
    });
}

async function bytesOfFirstPage(page) {
  const network = await page.context().newCDPSession(page);
  const bytes = { files: 0, data: 0 };
  const kinds = new Map();
  network.on("Network.responseReceived", ({ requestId, type }) => kinds.set(requestId, type));
  network.on("Network.loadingFinished", ({ requestId, encodedDataLength }) => {
    bytes[kinds.get(requestId) === "Fetch" ? "data" : "files"] += encodedDataLength;
  });
  await network.send("Network.enable");
  await page.goto(link);
  await page.getByText("No container is running").waitFor();
  await sleep(1000);
  await network.detach();
  return bytes;
}

async function eventTime(page) {
  const times = [];
  for (let n = 0; n < 31; n++) {
    const seen = page.evaluate(async (word) => {
      const top = () => document.querySelector(".run");
      const row = await window.drawn(() => top().textContent.includes(word) && top());
      return Date.now() - Date.parse(row.querySelector("time").dateTime);
    }, `event-${n}`);
    await sleep(100);
    await run(`event-${n}`);
    times.push(await seen);
  }
  return quantile(times, 0.5);
}

async function frameTime(page) {
  const runs = [];
  const busy = setInterval(() => runs.push(run("busy")), 50);
  const gaps = await page.evaluate(async () => {
    const frame = () => new Promise(requestAnimationFrame);
    const all = [];
    for (let last = await frame(); all.length < 300;) {
      scrollBy(0, all.length < 150 ? 20 : -20);
      const now = await frame();
      all.push(now - last);
      last = now;
    }
    return all;
  });
  clearInterval(busy);
  await Promise.all(runs);
  return quantile(gaps, 0.95);
}

for (const path of checkouts) {
  const response = await fetch(`http://127.0.0.1:${port}/api/environments`, {
    method: "POST",
    headers: { Authorization: `Bearer ${searchParams.get("token")}` },
    body: JSON.stringify({ path }),
  });
  if (!response.ok) throw new Error(await response.text());
}
const browser = await launch();
try {
  const page = await browser.newPage();
  await page.addInitScript(addDrawn);
  const sent = await bytesOfFirstPage(page);
  await page.evaluate(() => (location.hash = "#/activity"));
  await page.locator("main:has(.bars) .run").first().waitFor();
  const event = await eventTime(page);
  console.log(JSON.stringify({ sent, event, frame: await frameTime(page) }));
} finally {
  await browser.close();
}
