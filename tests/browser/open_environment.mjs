// The browser's part of tests/e2e/test_gateway.py, which has the containers. It is given the
// dashboard's link and the ids of two environments whose OpenCode is up.
import assert from "node:assert/strict";
import { launch } from "./browser.mjs";

const [link, one, other] = process.argv.slice(2);
const { port, searchParams } = new URL(link);
const originOf = (id) => `http://${id}.localhost:${port}`;

async function linkTo(id) {
  const headers = { Authorization: `Bearer ${searchParams.get("token")}` };
  const route = `http://127.0.0.1:${port}/api/environments/${id}/open`;
  return (await (await fetch(route, { method: "POST", headers })).json()).url;
}

/** As the dashboard does it, so that the navigation is cross-site. */
async function openFrom(dashboard, id) {
  const opened = dashboard.context().waitForEvent("page");
  await dashboard.evaluate((url) => void window.open(url), await linkTo(id));
  const page = await opened;
  await page.waitForURL((url) => url.origin === originOf(id) && !url.pathname.startsWith("/api/"));
  await page.getByRole("textbox").first().waitFor();
  return page;
}

const statusOf = (page, url) =>
  page.evaluate((it) => fetch(it, { credentials: "include" }).then((r) => r.status, String), url);

const browser = await launch();
try {
  const context = await browser.newContext();
  const dashboard = await context.newPage();
  await dashboard.goto(originOf(one));
  await dashboard.getByRole("heading", { name: "Open this from the dashboard" }).waitFor();
  await dashboard.goto(link);

  for (const [id, neighbour] of [
    [one, other],
    [other, one],
  ]) {
    await (await openFrom(dashboard, id)).close();
    // By now a service worker may stand between the browser and odh.
    await context.clearCookies({ domain: `${id}.localhost` });
    const page = await openFrom(dashboard, id);
    await page.reload();
    await page.getByRole("textbox").first().waitFor();
    assert.equal(await statusOf(page, "/api/session"), 200);
    assert.deepEqual(await page.evaluate(() => [window.opener, /odh_/.test(document.cookie)]), [
      null,
      false,
    ]);
    for (const foreign of [originOf(neighbour), `http://localhost:${port}`]) {
      assert.match(await statusOf(page, `${foreign}/api/session`), /TypeError/);
    }
    await page.close();
  }
} finally {
  await browser.close();
}
