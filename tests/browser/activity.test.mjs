import assert from "node:assert/strict";
import { button, follow, press, region, scenario, sees } from "./harness.mjs";
import { looksRight } from "./looks.mjs";

const rowsOf = (page) => region(page, "Runs").getByRole("listitem");

scenario("a run appears as it starts, with its denial, and then ends", async (given) => {
  const { user, page, visit } = given;
  await visit("activity");
  await sees(page, "No runs yet");

  const run = user.start("run", "-c", "echo x > .mcp.json; read line; exit 3");
  const row = rowsOf(page);
  await sees(row, "Running");
  run.stdin.end();
  await sees(row, "Exit 3");
  await sees(row, /^Denied/);

  const [{ backend, denials }] = JSON.parse(await user.odh("log", "--json"));
  const { target, rule, remedy } = denials[0];
  const shown = await row.innerText();
  for (const part of [user.workspace, backend, target, rule, remedy]) {
    assert.ok(shown.includes(part.replaceAll("`", "")), `${part} is not in ${shown}`);
  }
  assert.match(shown, /\d m?s$/);
  await page.getByRole("img", { name: "1 run and 1 denial in 24 hours" }).waitFor();
  await press(page, "30 days");
  await page.getByRole("img", { name: "1 run and 1 denial in 30 days" }).waitFor();
});

scenario("hostile text stays text", async ({ user, page, visit }) => {
  await user.odh("run", "--", "true", "<img src=x onerror=alert(1)>\u202e\u200b", "w".repeat(500));
  await visit("activity");
  await button(page, "Show the whole command").press("Enter");
  await sees(page, `true '<img src=x onerror=alert(1)><U+202E><U+200B>' ${"w".repeat(500)}`);
  assert.equal(await region(page, "Runs").locator("img").count(), 0);
  await looksRight(page, "activity-hostile");
});

scenario("older runs load, and a search follows new ones", async ({ user, page, visit }) => {
  for (let n = 1; n <= 52; n++) await user.odh("run", "--", "true", `case-${n}.`);
  await visit("activity");
  await press(page, "Show older runs");
  await sees(page, "true case-1.");
  assert.equal(await rowsOf(page).count(), 52);

  await page.keyboard.press("/");
  // Some keys then come just as the page takes up what was typed before.
  await page.keyboard.type("CASE-7. &", { delay: 200 });
  assert.equal(await page.getByLabel("Search runs").inputValue(), "CASE-7. &");
  await sees(page, "No run matches");
  await user.odh("run", "--", "true", "other");
  await user.odh("run", "-c", "true case-7. & wait");
  await sees(rowsOf(page), "Exit 0");
  await page.reload();
  await sees(rowsOf(page), /case-7/);
  assert.equal(await rowsOf(page).count(), 1);
  await page.getByLabel("With denials").check();
  await sees(page, "No run matches");
});

scenario("a denial is allowed for its project, and revoked", async ({ user, page, visit }) => {
  user.write("notes/todo.txt", "the notes");
  const read = () => user.odh("run", "--", "cat", `${user.home}/notes/todo.txt`);
  await user.odh("run", "--", "git", "--version");
  assert.equal(await read(), "");
  await visit("activity");
  await button(page, "Allow for this project").waitFor();
  await looksRight(page, "activity");
  await press(page, "Allow for this project");
  await sees(page.getByRole("dialog"), /sandbox\.allow_read=/);
  await press(page, "Allow");
  await sees(rowsOf(page), "Allowed since");
  assert.equal(await read(), "the notes");

  await follow(page, "Approvals");
  await sees(page, "Allowed after a denial");
  await looksRight(page, "approvals");
  await press(page, "Revoke");
  await press(page.getByRole("dialog"), "Revoke");
  await sees(page, "Nothing is approved");
  await sees(region(page, "Latest decisions"), "The user revoked its approval");
  assert.equal(await read(), "");
});
