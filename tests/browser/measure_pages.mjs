// The browser's half of scripts/benchmarks/reads.py, which talks JSON with it.
import { json } from "node:stream/consumers";
import { launch } from "./browser.mjs";

const ROUNDS = 3;
const { link, places } = await json(process.stdin);

/** In the page: `settled(started)` gives the time from then until its last change was drawn. */
function addSettled() {
  const QUIET_MS = 150;
  const send = window.fetch;
  let [asking, changed, drawn] = [0, 0, 0];
  window.fetch = (...request) => {
    asking++;
    return send(...request).finally(() => {
      asking--;
      changed = performance.now();
    });
  };
  new MutationObserver(() => {
    changed = performance.now();
    requestAnimationFrame(() => setTimeout(() => (drawn = performance.now())));
  }).observe(document, { childList: true, subtree: true });

  window.settled = async (started) => {
    do await new Promise((resolve) => setTimeout(resolve, QUIET_MS / 3));
    while (asking > 0 || !drawn || performance.now() - Math.max(started, changed) < QUIET_MS);
    const fault = document.querySelector("main").innerText.match(/Could not load.*|.*no such.*/);
    if (fault) throw new Error(`${location.hash}: ${fault}`);
    return drawn - started;
  };
}

function visit(place) {
  const started = performance.now();
  location.hash = place;
  return window.settled(started);
}

const browser = await launch();
try {
  const page = await browser.newPage();
  await page.addInitScript(addSettled);
  await page.goto(link);
  await page.locator("main h1").waitFor();
  const [loads, times] = [[], places.map(() => [])];
  for (let round = 0; round < ROUNDS; round++) {
    await page.evaluate(() => (location.hash = "/"));
    await page.reload({ waitUntil: "commit" });
    loads.push(await page.evaluate(() => window.settled(0)));
    for (const [at, place] of places.entries()) times[at].push(await page.evaluate(visit, place));
  }
  console.log(JSON.stringify([loads, ...times]));
} finally {
  await browser.close();
}
