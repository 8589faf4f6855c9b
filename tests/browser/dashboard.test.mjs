import assert from "node:assert/strict";
import { scenario, sees } from "./harness.mjs";

const CONFIG = ".config/opendevhub/odh.json";
const region = (page, name) => page.getByRole("region", { name });

scenario("a run appears as it starts, with its denial, and then ends", async (given) => {
  const { user, page, link } = given;
  await page.goto(link.href);
  await sees(page, "No runs yet");

  const run = user.start("run", "-c", "echo x > .mcp.json; read line; exit 3");
  const row = region(page, "Runs").getByRole("listitem");
  await sees(row, "Running");
  run.stdin.end();
  await sees(row, "Exit 3");

  const [{ backend, denials }] = JSON.parse(await user.odh("log", "--json"));
  const { target, rule, remedy } = denials[0];
  const shown = await row.innerText();
  for (const part of [user.workspace, backend, target, rule, remedy]) {
    assert.ok(shown.includes(part.replaceAll("`", "")), `${part} is not in ${shown}`);
  }
  assert.match(shown, /\d m?s$/);
});

scenario("hostile text stays text and fits a phone", async ({ user, page, link }) => {
  await user.odh("run", "--", "true", "<img src=x onerror=alert(1)>\u202e", "w".repeat(500));
  await page.setViewportSize({ width: 340, height: 700 });
  await page.goto(link.href);
  await page.getByRole("button", { name: "Show the whole command" }).press("Enter");
  await sees(page, `true '<img src=x onerror=alert(1)>\\u202e' ${"w".repeat(500)}`);
  assert.equal(await region(page, "Runs").locator("img").count(), 0);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 340);
});

scenario("older runs load on request", async ({ user, page, link }) => {
  for (let n = 1; n <= 52; n++) await user.odh("run", "--", "true", `${n}`);
  await page.goto(link.href);
  await page.getByRole("button", { name: "Show older runs" }).click();
  await sees(page, "true 1");
  assert.equal(await region(page, "Runs").getByRole("listitem").count(), 52);
});

scenario("the page catches up after the server restarts", async ({ user, page, link, child }) => {
  await page.goto(link.href);
  await sees(page, "Live");
  child.kill();
  await sees(page, "Reconnecting");
  await user.odh("run", "--", "echo", "meanwhile");
  await user.serve(link.port);
  await sees(page, "echo meanwhile");
  await sees(page, "Live");
});

scenario("plugins show their probes, a broken one first with its fix", async (given) => {
  const { user, page, link } = given;
  user.write(".local/share/opendevhub/plugins/torn.so", "\x7fELF");
  await page.goto(link.href);
  const rows = region(page, "Plugins").getByRole("listitem");
  await sees(rows, "Works");
  const torn = JSON.parse(await user.odh("plugins", "--json")).find((it) => it.name === "torn");
  await sees(rows.first(), "Broken");
  assert.ok((await rows.first().innerText()).includes(torn.fix.replaceAll("`", "")));
});

scenario("a bad config is shown, and the keyboard can probe again", async (given) => {
  const { user, page, link } = given;
  user.write(CONFIG, '{"sandbx": {}}');
  await page.goto(link.href);
  assert.match(await page.getByRole("alert").innerText(), /odh\.json:1/);
  user.write(CONFIG, "{}");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await sees(page, "Works");
});

scenario("loading and failure are said, and failure heals", async ({ page, link }) => {
  const held = new Promise((resolve) => page.route("**/api/runs", resolve));
  await page.goto(link.href);
  await sees(page, "Loading runs…");
  const route = await held;
  await page.route("**/api/runs", (it) => it.fulfill({ status: 500, json: { error: "no disk" } }));
  await route.fulfill({ status: 500, json: { error: "no disk" } });
  await sees(page, "The runs could not be loaded.");
  await page.unrouteAll();
  await sees(page, "No runs yet");
});

scenario("the colours follow the system's scheme", async ({ page, link }) => {
  await page.goto(link.href);
  const red = async (colorScheme) => {
    await page.emulateMedia({ colorScheme });
    const colour = await page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    return Number(/\d+/.exec(colour)[0]);
  };
  assert.ok((await red("light")) > 200 && (await red("dark")) < 50);
});
