import assert from "node:assert/strict";
import { once } from "node:events";
import http from "node:http";
import { scenario, sees } from "./harness.mjs";

const panelOf = (page) => page.getByRole("region", { name: "Needs your answer" });

scenario("each button answers a waiting connection", async ({ user, page, link }) => {
  const upstream = http.createServer((request, response) => response.end("fetched"));
  await once(upstream.listen(0, "127.0.0.1").unref(), "listening");
  const sandbox = {
    unlisted_domains: "ask",
    upstream_proxy: `http://127.0.0.1:${upstream.address().port}`,
  };
  user.write(".config/opendevhub/odh.json", JSON.stringify({ sandbox }));
  const curl = () => user.odh("run", "--", "curl", "-s", "http://a.test/");
  await page.goto(link.href);
  await sees(page, "Live");
  const panel = panelOf(page);
  assert.equal(await panel.count(), 0);

  for (const [name, result] of [
    ["Allow once", /^fetched$/],
    ["Deny", /the user denied it/],
    ["Always for this project", /^fetched$/],
  ]) {
    const output = curl();
    await sees(panel, "a.test:80");
    await page.reload();
    await sees(panel, user.workspace);
    assert.equal(
      await page.getByRole("region").first().getAttribute("aria-label"),
      "Needs your answer",
    );
    await panel.getByRole("button", { name }).click();
    assert.match(await output, result);
    await panel.waitFor({ state: "detached" });
  }
  assert.equal(await curl(), "fetched");
});

scenario("a project's settings are shown as text and approved", async ({ user, page, link }) => {
  const path = `/<img src=x>${"w".repeat(200)}`;
  user.write("project/.odh.json", JSON.stringify({ sandbox: { allow_read: [path] } }));
  await user.odh("run", "--", "true");
  await page.setViewportSize({ width: 340, height: 700 });
  await page.goto(link.href);
  const panel = panelOf(page);
  await sees(panel, `sandbox.allow_read=${path}`);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 340);
  assert.deepEqual(await panel.getByRole("button").allInnerTexts(), [
    "Always for this project",
    "Deny",
  ]);

  await panel.getByRole("button", { name: "Always for this project" }).click();
  await panel.waitFor({ state: "detached" });
  assert.equal(JSON.parse(await user.odh("review", "--json")).needs_approval, false);
});
