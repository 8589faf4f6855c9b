import assert from "node:assert/strict";
import { once } from "node:events";
import http from "node:http";
import { looksRight } from "./looks.mjs";
import { scenario, sees } from "./harness.mjs";
import { linkIn } from "./user.mjs";

scenario("the link is needed once, and leaves the address bar", async ({ page, link }) => {
  await page.goto(link.origin);
  await sees(page, "odh open");
  assert.equal(await page.getByRole("region").count(), 0);
  await looksRight(page, "sign-in");

  await page.goto(link.href);
  await sees(page, "Nothing needs you");
  assert.equal(page.url(), `${link.origin}/`);
  assert.equal(await page.evaluate(() => document.cookie), "");

  const tab = await page.context().newPage();
  await tab.goto(link.origin);
  await sees(tab, "Live");
});

scenario("a reset signs the page out, and the new link signs it in", async (given) => {
  const { user, page, link } = given;
  await page.goto(link.href);
  await sees(page, "Live");
  const fresh = linkIn(await user.odh("token", "--reset"));
  await sees(page, "Sign in from your terminal");

  await page.goto(link.href);
  await sees(page, "That link is no longer valid");
  assert.equal(page.url(), `${link.origin}/`);
  await page.goto(fresh.href);
  await sees(page, "Live");
});

scenario("a dev server on another port gets the cookie and no access", async ({ page, link }) => {
  let cookie = "";
  const neighbour = http.createServer((request, response) => {
    cookie = request.headers.cookie;
    response.end("a dev server");
  });
  await once(neighbour.listen(0, "127.0.0.1").unref(), "listening");
  await page.goto(link.href);
  await sees(page, "Live");
  const key = await page.evaluate(() => localStorage.getItem("odh-key"));

  await page.goto(`http://localhost:${neighbour.address().port}/`);
  assert.equal(await page.evaluate(() => localStorage.length), 0);
  const read = (url) => fetch(url, { credentials: "include" }).then((reply) => reply.text());
  await assert.rejects(page.evaluate(read, `${link.origin}/api/runs`), /Failed to fetch/);

  const runs = `http://127.0.0.1:${link.port}/api/runs`;
  assert.equal((await fetch(runs, { headers: { cookie } })).status, 401);
  assert.equal((await fetch(runs, { headers: { cookie, "x-odh-key": key } })).status, 200);

  await page.goto(`${link.origin}/#key=planted`);
  await sees(page, "Live");
});
