// A test with a user of odh, a server and a browser.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { launch } from "./browser.mjs";
import { ROOT, User } from "./user.mjs";

const { paths } = JSON.parse(fs.readFileSync(path.join(ROOT, "docs/openapi.json"), "utf8"));
const browser = await launch();
after(() => browser.close());

function isDocumented(method, pathname) {
  return Object.entries(paths).some(([template, methods]) => {
    const pattern = new RegExp(`^${template.replace(/\{\w+\}/g, "[^/]+")}$`);
    return method.toLowerCase() in methods && pattern.test(pathname);
  });
}

/** Collects uncaught exceptions, breaches of the content policy, and undocumented requests. */
function faultsOf(page, origin) {
  const faults = [];
  function check(method, address) {
    const { host, pathname } = new URL(address);
    if (!page.url().startsWith(origin) || !pathname.startsWith("/api/")) return;
    if (`http://${host}` !== origin || !isDocumented(method, pathname))
      faults.push(`${method} ${address}`);
  }
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("console", (message) => {
    if (/Content Security Policy|Trusted/.test(message.text())) faults.push(message.text());
  });
  page.on("request", (request) => check(request.method(), request.url()));
  page.on("websocket", (socket) => check("GET", socket.url()));
  return faults;
}

export function region(page, name) {
  return page.getByRole("region", { name, exact: true });
}

/** Waits until `scope` shows this text: exactly, if it is a string. */
export function sees(scope, wanted, options) {
  return scope.getByText(wanted, { exact: true }).first().waitFor(options);
}

export function button(scope, name) {
  return scope.getByRole("button", { name, exact: true });
}

export function press(scope, name) {
  return button(scope, name).click();
}

export async function choose(scope, menu, item) {
  await press(scope, menu);
  await scope.getByRole("menuitem", { name: item }).click();
}

export function follow(scope, name) {
  return scope.getByRole("link", { name }).first().click();
}

/** Unlike `page.goto`, it returns only once the page that was shown before is gone. */
export function goTo(page, place) {
  return page.evaluate((hash) => {
    location.hash = hash;
    return new Promise((drawn) => addEventListener("hashchange", () => setTimeout(drawn)));
  }, `#/${place}`);
}

/** A test that also fails on any of those faults. `visit` signs in and opens a page. */
export function scenario(name, body, env) {
  test(name, async () => {
    const user = new User(env);
    const context = await browser.newContext({ viewport: { width: 1280, height: 800 } });
    try {
      const page = await context.newPage();
      const { child, link } = await user.serve();
      const faults = faultsOf(page, link.origin);
      async function visit(place = "") {
        await page.goto(link.href);
        await sees(page, "Live");
        if (place) await goTo(page, place);
      }
      await body({ user, page, child, link, visit }).catch(async (error) => {
        console.error(faults, JSON.stringify(await page.locator("body").innerText()));
        throw error;
      });
      assert.deepEqual(faults, []);
    } finally {
      await context.close();
      await user.close();
    }
  });
}

/** Playwright's own `waitForFunction` needs `eval`, which the content policy forbids. */
export async function until(holds) {
  for (const deadline = Date.now() + 90_000; !(await holds()); await sleep(20)) {
    assert.ok(Date.now() < deadline, `${holds} never held`);
  }
}
