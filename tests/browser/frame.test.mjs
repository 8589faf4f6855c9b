import assert from "node:assert/strict";
import { button, choose, follow, press, region, scenario, sees } from "./harness.mjs";
import { looksRight } from "./looks.mjs";

const heading = (page, name) => page.getByRole("heading", { level: 1, name }).waitFor();
const focused = (page) => page.evaluate(() => document.activeElement.innerText);

scenario("the page catches up after the server restarts", async (given) => {
  const { user, page, link, child, visit } = given;
  await visit("activity");
  child.kill();
  await child.exited;
  await sees(page, "The server is not answering");
  await looksRight(page, "reconnecting");
  await user.odh("run", "--", "echo", "meanwhile");
  await user.odh("project", "add");
  await user.serve(link.port);
  await sees(page, "echo meanwhile");
  await sees(page.getByRole("navigation", { name: "Your projects" }), "project");
  await sees(page, "Live");
});

scenario("loading and failure are said, and failure heals", async ({ page, visit }) => {
  const held = new Promise((resolve) => page.route("**/api/runs", resolve));
  await visit("activity");
  await page.getByText("Loading the runs…").waitFor({ state: "attached" });
  await (await held).fulfill({ status: 500, json: { error: "no disk" } });
  await sees(page.getByRole("alert"), "No disk");
  await looksRight(page, "failure");
  await page.unrouteAll();
  await press(page, "Try again");
  await sees(page, "No runs yet");
});

scenario("the inbox is not called empty while part of it is unknown", async ({ page, visit }) => {
  let fail;
  const failure = new Promise((resolve) => (fail = resolve));
  await page.route("**/api/agents", async (route) => route.fulfill(await failure));
  await visit();
  await sees(page, "Give an agent a container");
  const inbox = region(page, "Needs you");
  assert.doesNotMatch(await inbox.innerText(), /Nothing needs you/);
  fail({ status: 500, json: { error: "no disk" } });
  await sees(inbox, "This list may be incomplete");
  await page.unrouteAll({ behavior: "wait" });
  await sees(inbox, "Nothing needs you");
});

scenario("a phone reaches every page", async ({ page, visit }) => {
  await page.setViewportSize({ width: 340, height: 720 });
  await visit();
  await follow(page, "Nodes");
  await heading(page, "Nodes");
  await choose(page, "More pages", "Config");
  await heading(page, "Config");
});

scenario("a dropped request is made again, and one that stays lost is said", async (given) => {
  const { page, visit } = given;
  await page.route("**/api/config", (route) => route.abort(), { times: 1 });
  await visit("config");
  await sees(page, "ssh_agent");
  await page.route("**/api/runs", (route) => route.abort());
  await follow(page, "Activity");
  await sees(page.getByRole("alert"), "Could not load the runs");
});

scenario("the theme follows the system, unless one is chosen", async ({ page, visit }) => {
  await visit();
  const isDark = async (colorScheme) => {
    await page.emulateMedia({ colorScheme });
    const colour = await page.evaluate(
      () => getComputedStyle(document.documentElement).backgroundColor,
    );
    return Number(/\d+/.exec(colour)[0]) < 50;
  };
  assert.deepEqual([await isDark("light"), await isDark("dark")], [false, true]);
  await press(page, "Dark theme");
  await page.reload();
  await sees(page, "Live");
  assert.equal(await isDark("light"), true);
});

scenario("the keyboard alone adds a project, and removes it", async ({ user, page, visit }) => {
  const keys = async (...names) => {
    for (const name of names) await page.keyboard.press(name);
  };
  await visit();
  await sees(page, "Give an agent a container");
  await keys("Tab", "Enter", "Tab");
  assert.equal(await focused(page), "Notify me");
  await keys("Control+k");
  await page.getByRole("option").first().waitFor();
  await looksRight(page, "palette");
  await keys("Escape");
  assert.equal(await focused(page), "Notify me");

  await keys("Control+k", "ArrowDown", "Enter");
  await heading(page, "Projects");
  await keys("Tab", "Tab", "Enter");
  await page.keyboard.type(user.workspace);
  await keys("Enter");
  await sees(page, "This project has no devcontainer yet");
  await keys("Tab", "Tab", "Enter");
  assert.equal(await focused(page), "Remove the project…");
  await keys("Enter", "Tab", "Tab", "Enter");
  await sees(page, "No projects yet");
});

scenario("health puts a broken plugin first, with its fix", async ({ user, page, visit }) => {
  user.write(".local/share/opendevhub/plugins/torn.so", "\x7fELF");
  await visit();
  await sees(page, "1 check failed");
  await follow(page, "See the fix");
  const rows = region(page, "Plugins").getByRole("listitem");
  await sees(rows, "Works");
  await sees(region(page, "Doctor"), "state folder");
  const torn = JSON.parse(await user.odh("plugins", "--json")).find((it) => it.name === "torn");
  await sees(rows.first(), "Broken");
  assert.ok((await rows.first().innerText()).includes(torn.fix.replaceAll("`", "")));
  await looksRight(page, "health");
});

scenario("the config shows its sources, or what is wrong with it", async (given) => {
  const { user, page, visit } = given;
  user.configure({ sandbx: {} });
  await visit("config");
  assert.match(await page.getByRole("alert").innerText(), /odh\.json:1/);
  user.configure({ sandbox: { deny_binaries: ["terraform"] } });
  await press(page, "Try again");
  await sees(page, "terraform");
  await looksRight(page, "config");
  await page.getByLabel("Only what I set").check();
  assert.match(
    await page.getByRole("listitem").innerText(),
    /^deny_binaries\s+terraform\s+odh\.json:1$/,
  );
});

scenario("an address that leads nowhere says so", async ({ page, visit }) => {
  for (const [place, what] of [
    ["projects/9", "project"],
    ["tasks/9", "task"],
    ["environments/0", "environment"],
    ["constructor/x", "page"],
  ]) {
    await visit(place);
    await sees(page, `There is no such ${what}`);
  }
  await follow(page, "Go to the inbox");
  await button(page, "Add project").waitFor();
});
