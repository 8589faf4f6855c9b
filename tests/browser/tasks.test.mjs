// What needs no container engine. node/ has the rest.
import assert from "node:assert/strict";
import { follow, press, region, scenario, sees } from "./harness.mjs";
import { looksRight } from "./looks.mjs";

scenario("with no tasks, projects or nodes, each page says so", async ({ page, visit }) => {
  await visit("tasks");
  await sees(page, "No tasks yet");
  await looksRight(page, "tasks-empty");
  await press(page, "New task");
  await sees(page, "A task needs a project");
  await follow(page, "Nodes");
  await sees(page, "Everything runs on this machine");
  await looksRight(page, "nodes-empty");
  await press(page, "Add node");
  await page.keyboard.type("-V\n");
  await sees(page.getByRole("alert"), /destination/);
  await looksRight(page, "add-node");
  await press(page, "Kubernetes cluster");
  await page.getByLabel("Namespace").fill("agents");
  const sent = page.waitForRequest((it) => it.method() === "POST");
  await page.keyboard.press("Enter");
  assert.deepEqual((await sent).postDataJSON(), { kind: "kubernetes", destination: "agents@" });
  await sees(page.getByRole("alert"), /kubeconfig|kubectl/);
  await looksRight(page, "add-cluster");
});

scenario("a task that cannot start says why, and is dismissed", async ({ user, page, visit }) => {
  const prompt = "Say <b>hello</b>\n\nin / out";
  user.write("project/.devcontainer.json", '{"image": "none"}');
  user.commit("project");
  await user.odh("project", "add");
  await visit("projects/1");
  await press(page, "New task");
  await page.getByLabel("Prompt").fill(prompt);
  await press(page, "Add variant");
  await page.getByLabel("Start from").fill("nowhere");
  await page.keyboard.press("Control+Enter");
  await sees(page.getByRole("alert"), /nowhere/);

  await page.reload();
  assert.equal(await page.getByLabel("Prompt").inputValue(), prompt);
  await page.getByLabel("Start from").fill("");
  await press(page, "Start 2 variants");
  await page.getByRole("heading", { name: "Say <b>hello</b>" }).waitFor();
  for (const name of ["Variant 1", "Variant 2"]) await sees(region(page, name), "Failed");
  await sees(page, "No changes yet");
  await looksRight(page, "task-failed");
  await follow(page, "Inbox");
  await sees(region(page, "Needs you"), "2 variants failed");
  await looksRight(page, "inbox-failed");

  await follow(region(page, "Needs you"), "Say <b>hello</b>");
  await press(page, "Dismiss…");
  await press(page, "Dismiss");
  await sees(page, "Dismissed");
  await press(page, "Use again");
  assert.equal(await page.getByLabel("Prompt").inputValue(), prompt);
  await follow(page, "Inbox");
  await sees(page, "Nothing needs you");
});

scenario("a draft stays with its project, though that is removed", async (given) => {
  const { user, page, visit } = given;
  for (const name of ["other", "project"]) {
    user.describe(name, { image: "none" });
    await user.odh("project", "add", `${user.home}/${name}`);
  }
  await visit("projects/2");
  await press(page, "New task");
  await page.getByLabel("Start from").fill("its-branch");
  await user.odh("project", "remove");
  await page.reload();
  const project = page.getByLabel("Project", { exact: true });
  assert.equal(await project.inputValue(), user.workspace);
  assert.equal(await page.getByLabel("Start from").inputValue(), "its-branch");
  await project.selectOption({ label: "other" });
  assert.equal(await page.getByLabel("Start from").inputValue(), "");
});
