// What needs no container engine. engine/ has the rest.
import assert from "node:assert/strict";
import fs from "node:fs";
import { choose, follow, press, region, scenario, sees } from "./harness.mjs";
import { looksRight } from "./looks.mjs";

scenario("a project is found under a root, and given a config", async ({ user, page, visit }) => {
  for (const name of ["shop", "billing"]) {
    user.write(`code/${name}/Cargo.toml`, "");
    user.commit(`code/${name}`);
  }
  user.configure({ projects: { roots: [`${user.home}/code`] } });
  await visit("projects");
  const found = region(page, "Found on this machine").getByRole("listitem");
  await press(found.filter({ hasText: "shop" }), "Add");
  await sees(page, /rust/);
  await looksRight(page, "starter");
  const offered = await page.locator("pre").innerText();
  await press(page, "Write devcontainer.json");
  await sees(region(page, "Checkouts"), "Not started");
  const file = `${user.home}/code/shop/.devcontainer/devcontainer.json`;
  assert.equal(fs.readFileSync(file, "utf8").trim(), offered);

  await follow(page, "Projects");
  await sees(region(page, "Added"), "shop");
  await sees(found, "billing");
  assert.equal(await found.count(), 1);
  await looksRight(page, "projects");
});

scenario("a long list starts short, and a filter covers all of it", async (given) => {
  const { user, page, visit } = given;
  for (let n = 10; n < 70; n++) user.describe(`code/app-${n}`, {});
  user.configure({ projects: { roots: [`${user.home}/code`] } });
  await visit("projects");
  const found = region(page, "Found on this machine").getByRole("listitem");
  await sees(found, "app-10");
  assert.equal(await found.count(), 50);
  await page.getByLabel("Filter projects").fill("app-69");
  await sees(found, "app-69");
  await page.getByLabel("Filter projects").fill("");
  await press(page, "Show all 60");
  assert.equal(await found.count(), 60);
});

scenario("a bad path and a start that fails say why", async ({ user, page, visit }) => {
  user.write("project/.devcontainer.json", '{"image": ');
  await visit("projects");
  await press(page, "Add project");
  for (const [path, reason] of [
    ["project", /whole path/],
    [`${user.home}/absent`, /absent/],
  ]) {
    await page.getByLabel("Path").fill(path);
    await press(page, "Add");
    await sees(page.getByRole("alert"), reason);
  }
  await looksRight(page, "add-project");
  await page.getByLabel("Path").fill(user.workspace);
  await press(page, "Add");
  await press(page, "Start");
  await sees(page, "The last start failed");
  await sees(region(page, "Checkouts"), "Failed");
  await looksRight(page, "project-failed");
});

scenario("a worktree is added, and its work goes only by force", async ({ user, page, visit }) => {
  user.describe("project", { image: "none" });
  user.commit("project");
  await user.odh("project", "add");
  await visit("projects/1");
  await press(page, "Add worktree");
  await page.keyboard.type("two words\n");
  await sees(page.getByRole("alert"), /two words/);
  await looksRight(page, "add-worktree");
  await page.getByLabel("Branch").fill("<b>fix</b>");
  await press(page, "Add");
  const name = "project / <b>fix</b>";
  await sees(region(page, "Environment"), name);

  const { path } = JSON.parse(await user.odh("worktree", "list", "--json")).worktrees[1];
  fs.writeFileSync(`${path}/notes.txt`, "precious");
  await choose(page, `More for ${name}`, "Remove the worktree…");
  await press(page, "Remove");
  await sees(page.getByRole("alert"), /uncommitted/);
  assert.ok(fs.existsSync(`${path}/notes.txt`));
  await page.getByLabel("Delete uncommitted and unmerged work too").check();
  await press(page, "Remove");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  assert.equal(await region(page, "Checkouts").getByRole("listitem").count(), 1);
  assert.ok(!fs.existsSync(path));
});
