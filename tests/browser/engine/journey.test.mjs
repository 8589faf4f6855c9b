// From the link to an agent and a terminal, with a real engine and real OpenCode.
import assert from "node:assert/strict";
import fs from "node:fs";
import { button, choose, follow, press, region, scenario, sees, until } from "../harness.mjs";
import { looksRight } from "../looks.mjs";

const { env, environments, devcontainer } = JSON.parse(process.env.ODH_GIVEN);
const WAITS = "This container needs approval to start";

/** The start goes on until the file `go` exists, so that the page can be seen in mid-build. */
function describe(user, folder, more) {
  user.describe(folder, {
    ...devcontainer,
    capAdd: ["SYS_PTRACE"],
    initializeCommand: "sh prepare.sh",
    postCreateCommand: "echo first half; until [ -e go ]; do sleep 0.1; done; echo second half",
    forwardPorts: [3000],
    portsAttributes: { 3000: { label: "Storefront" } },
    ...more,
  });
}

async function blockedStart({ user, page, visit }) {
  user.configure({ environments });
  user.write("storefront/prepare.sh", "mkdir -p cache\n");
  describe(user, "storefront");
  user.commit("storefront");
  await visit();
  await press(page, "Add project");
  await page.getByLabel("Path").fill(`${user.home}/storefront`);
  await press(page, "Add");
  await press(page, "Start");
  await sees(page, WAITS);
  await press(page, "Keep stopped");
  await sees(region(page, "Checkouts"), "Not started");
  await press(page, "Start");
  await sees(page, "capAdd=SYS_PTRACE");
  await looksRight(page, "project-blocked");
  assert.ok(!fs.existsSync(`${user.home}/storefront/cache`));
}

async function reviewAndApprove({ user, page }) {
  const dialog = page.getByRole("dialog");
  await press(page, "Review");
  await sees(dialog, /as debuggers do/);
  user.write("storefront/prepare.sh", "mkdir -p cache logs\n");
  await press(dialog, "Approve and start");
  await sees(dialog, /Nothing was started/);
  await sees(dialog, "+mkdir -p cache logs");
  assert.ok(!fs.existsSync(`${user.home}/storefront/cache`));
  await looksRight(page, "review");
  await press(dialog, "Approve and start");

  const log = page.getByRole("log");
  await sees(log, /^first half$/m);
  await page.reload();
  await sees(log, /^first half$/m);
  await sees(region(page, "Checkouts"), "Starting");
  user.write("storefront/go", "");
  await sees(log, /^first half\nsecond half$/m);
  await sees(region(page, "Checkouts"), "Running");
  assert.equal((await log.innerText()).match(/^first half$/gm).length, 1);
  assert.ok(fs.existsSync(`${user.home}/storefront/logs`));
  await looksRight(page, "logs");
}

async function terminal({ page }) {
  const screen = page.locator(".xterm-rows");
  const enter = (line) => page.keyboard.type(`${line}\n`);
  async function size(mark) {
    await enter(`echo ${mark} $(stty size)`);
    await sees(screen, new RegExp(`^${mark} \\d`));
    return new RegExp(`${mark} (\\d+) (\\d+)`)
      .exec(await screen.innerText())
      .slice(1)
      .map(Number);
  }
  await follow(region(page, "Environment"), "Terminal");
  await sees(screen, /[#$]/);
  await enter("kept=$((6 * 7)); git status --short --branch; pwd");
  await sees(screen, "/workspaces/storefront");
  await looksRight(page, "terminal");

  await page.reload();
  await sees(screen, "/workspaces/storefront");
  await enter("echo kept $kept");
  await sees(screen, "kept 42");

  const [rows, columns] = await size("small");
  await page.keyboard.press("Control+.");
  assert.equal(await page.evaluate(() => document.activeElement.innerText), "Shell 1");
  await press(page, "Fill the window");
  await until(async () => (await screen.locator("> div").count()) > rows);
  await page.locator(".xterm-screen").click();
  const large = await size("large");
  assert.ok(large[0] > rows && large[1] > columns, `${large} after ${rows},${columns}`);

  await enter("seq 300000; yes flood");
  await sees(screen, "flood");
  await page.keyboard.press("Control+c");
  await enter("echo calm $kept");
  await sees(screen, /calm 42/);
  await enter("echo served > index.html; busybox httpd -p 127.0.0.1:3000; exit 3");
  await sees(page, "No terminal is open");
}

async function portsAndUsage({ page, user }) {
  await follow(page, "Overview");
  await sees(page, /^[\d.]+ [MG]iB/);
  const ports = region(page, "Ports");
  const [app] = await Promise.all([
    page.context().waitForEvent("page"),
    follow(ports, "localhost:3000"),
  ]);
  await sees(app, "served");
  await app.close();
  await page.getByLabel("Port to forward").fill("8080");
  await press(ports, "Forward");
  await press(ports, "Stop forwarding 8080");
  await button(ports, "Stop forwarding 8080").waitFor({ state: "detached" });

  user.write("storefront/.envrc", "echo planted\n");
  await page.reload();
  await sees(page, /^\.envrc was added/);
  await looksRight(page, "project-flagged");
  await press(page, "Mark as seen");
  await button(page, "Mark as seen").waitFor({ state: "detached" });
}

async function agent({ page, user }) {
  await sees(region(page, "OpenCode"), "Ready");
  await looksRight(page, "project");
  const [tab] = await Promise.all([page.context().waitForEvent("page"), press(page, "OpenCode")]);
  await tab.waitForURL(/^http:\/\/[0-9a-f]{12}\.localhost:/);
  await press(tab.getByRole("banner"), "New session");
  async function prompt(text) {
    await tab.bringToFront();
    await tab.getByRole("textbox", { name: "Prompt" }).fill(text);
    await press(tab, "Send");
    await page.bringToFront();
  }
  await prompt("hello");
  await sees(tab, "You said: hello");
  await prompt("run touch CHANGELOG.md");
  await sees(region(page, "Checkouts"), "Agent waiting");

  await follow(page, "Inbox");
  await sees(region(page, "Needs you"), "touch CHANGELOG.md");
  await looksRight(page, "inbox");
  const made = (name) => fs.existsSync(`${user.home}/storefront/${name}`);
  assert.ok(!made("CHANGELOG.md"));
  await press(page, "Allow once");
  await until(() => made("CHANGELOG.md"));
  await sees(region(page, "Environments"), "Running");

  for (const [name, answer] of [
    ["refused", "Reject"],
    ["allowed", "Always allow"],
  ]) {
    await prompt(`run touch ${name}`);
    await sees(region(page, "Needs you"), `touch ${name}`);
    await press(page, answer);
    await sees(region(page, "Environments"), "Running");
  }
  await prompt("run touch unasked");
  await until(() => made("unasked"));
  assert.deepEqual([made("refused"), made("allowed")], [false, true]);
  await tab.close();
}

async function restart({ page, user }) {
  const list = () => user.odh("exec", `${user.home}/storefront`, "--", "busybox", "ps");
  const pid = async () => /^ *(\d+) .* serve --hostname/m.exec(await list())?.[1] ?? "";
  await follow(region(page, "Environments"), "storefront");
  const before = await pid();
  assert.match(before, /^\d+/, await list());
  assert.equal(await pid(), before);
  await press(page, "Restart");
  await until(async () => !["", before].includes(await pid()));
  await sees(region(page, "OpenCode"), "Ready");
}

async function worktree({ page, user }) {
  user.git("storefront", "commit", "-qam", "Prepare");
  user.git("storefront", "worktree", "add", "-qb", "fast-checkout", "../fast-checkout");
  describe(user, "fast-checkout", { mounts: ["source=npm-cache,target=/cache,type=volume"] });
  await page.evaluate(() => dispatchEvent(new Event("focus")));
  const row = region(page, "Checkouts").getByRole("listitem").filter({ hasText: "fast-checkout" });
  await press(row, "Start");
  await sees(row, WAITS);
  await press(row, "Review");
  await sees(page, "3 settings as approved before");
  await looksRight(page, "review-worktree");
  await page.keyboard.press("Escape");
  await looksRight(page, "project-worktree");
  await follow(region(page, "Checkouts"), "main");
  await follow(page, "Overview");
}

async function cancelRebuildAndRemove({ page }) {
  const rows = region(page, "Checkouts").getByRole("listitem");
  const [main, row] = [rows.first(), rows.last()];
  await press(row, "Approve and start");
  await follow(row, "fast-checkout");
  await follow(page, "Logs");
  await sees(page.getByRole("log"), /^first half$/m);
  await press(row, "Cancel");
  await button(row, "Stop").waitFor();
  await choose(row, "More for storefront / fast-checkout", "Remove the container…");
  await press(page, "Remove");
  await sees(row, "Not started");

  await press(main, "Stop");
  await sees(main, "Stopped");
  await choose(main, "More for storefront", "Rebuild…");
  await press(page, "Rebuild");
  await sees(main, "Running");
  await sees(page.getByRole("log"), /^second half$/m);
}

scenario(
  "from the link to an agent and a terminal",
  async (given) => {
    given.page.context().setDefaultTimeout(90_000);
    for (const step of [
      blockedStart,
      reviewAndApprove,
      terminal,
      portsAndUsage,
      worktree,
      agent,
      restart,
      cancelRebuildAndRemove,
    ]) {
      await step(given);
    }
  },
  env,
);
