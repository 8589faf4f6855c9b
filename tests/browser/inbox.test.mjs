import assert from "node:assert/strict";
import { once } from "node:events";
import http from "node:http";
import { goTo, press, region, scenario, sees, until } from "./harness.mjs";
import { looksRight } from "./looks.mjs";

/** Gives a command that asks for an unlisted host, which a proxy on loopback plays. */
async function asking(user) {
  const upstream = http.createServer((request, response) => response.end("fetched"));
  await once(upstream.listen(0, "127.0.0.1").unref(), "listening");
  const upstream_proxy = `http://127.0.0.1:${upstream.address().port}`;
  user.configure({ sandbox: { unlisted_domains: "ask", upstream_proxy } });
  return () => user.odh("run", "--", "curl", "-s", "http://a.test/");
}

scenario("each button answers a waiting connection", async ({ user, page, visit }) => {
  const curl = await asking(user);
  await visit();
  await sees(page, "Nothing needs you");
  await sees(page, "Give an agent a container");
  await looksRight(page, "inbox-empty");
  const card = region(page, "Needs you");

  for (const [name, result] of [
    ["Allow once", /^fetched$/],
    ["Deny", /the user denied it/],
    ["Always for this project", /^fetched$/],
  ]) {
    const output = curl();
    await sees(card, "a.test:80");
    await page.reload();
    await sees(card, user.workspace);
    await until(async () => (await page.title()) === "(1) Inbox · odh");
    await press(card, name);
    assert.match(await output, result);
    await sees(card, "Nothing needs you");
  }
  assert.equal(await curl(), "fetched");
});

scenario("a project's settings are shown as text and approved", async ({ user, page, visit }) => {
  const path = `/<img src=x>${"w".repeat(200)}`;
  user.write("project/.odh.json", JSON.stringify({ sandbox: { allow_read: [path] } }));
  await user.odh("run", "--", "true");
  await visit();
  const card = region(page, "Needs you");
  await sees(card, `sandbox.allow_read=${path}`);
  await looksRight(page, "inbox-hostile");
  assert.deepEqual(await card.getByRole("button").allInnerTexts(), [
    "Always for this project",
    "Deny",
  ]);

  await press(card, "Always for this project");
  await sees(card, "Nothing needs you");
  assert.equal(JSON.parse(await user.odh("review", "--json")).needs_approval, false);
});

scenario("a tab in the background notifies, and leads to the question", async (given) => {
  const { user, page, visit } = given;
  const curl = await asking(user);
  // A headless browser has no desktop, and its tabs are never in the background.
  await page.addInitScript(() => {
    window.shown = [];
    window.Notification = class {
      static requestPermission = async () => "granted";
      constructor(title, { body }) {
        window.shown.push(Object.assign(this, { title, body }));
      }
      close() {}
    };
  });
  await visit();
  await press(page, "Notify me");
  await goTo(page, "config");
  await page.evaluate(() => {
    document.hasFocus = () => false;
    Object.defineProperty(document, "hidden", { value: true });
    document.dispatchEvent(new Event("visibilitychange"));
  });

  const output = curl();
  await until(() => page.evaluate(() => window.shown.length > 0));
  assert.deepEqual(await page.evaluate(() => window.shown.map((it) => [it.title, it.body])), [
    ["A command wants to reach an unlisted host", "project"],
  ]);
  await page.evaluate(() => window.shown[0].onclick());
  await press(page, "Allow once");
  assert.equal(await output, "fetched");
});
