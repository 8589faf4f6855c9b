// A task from its prompt to its winner, with real OpenCode, two real engines and a real sshd.
import assert from "node:assert/strict";
import fs from "node:fs";
import { button, choose, follow, press, region, scenario, sees } from "../harness.mjs";
import { looksRight } from "../looks.mjs";

const { env, environments, devcontainer, cable } = JSON.parse(process.env.ODH_GIVEN);
const TITLE = "Round the cart's total to whole cents";
const CART = `export function total(items) {
  let sum = 0;
  for (const item of items) {
    sum += item.price;
  }
  return sum;
}
`;
/** What the scripted model has each agent run. A variant's branch ends in its number. */
const WORK = `echo "Totals are in whole cents." > NEWS.md
case $(git branch --show-current) in
  *1) sed -i 's/return sum/return sum.toFixed(2)/' cart.js ;;
  *2) sed -i 's/sum += item.price/sum += cents(item)/; s|return sum|return sum \\/ 100|' cart.js
      printf '// <b>Exact</b>\\r\\nexport const cents = (it) =>\\n  Math.round(it.price * 100);\\n' > cents.js ;;
  *3) git mv cart.js basket.js; git commit -qm Rename ;;
esac
`;

const card = (page, number) => region(page, `Variant ${number}`);
const variantsOf = async (user) =>
  JSON.parse(await user.odh("task", "show", "1", "--json")).variants;

async function addNode({ user, page, visit }) {
  user.configure({ environments });
  user.write(".gitconfig", "[user]\nname = Tester\nemail = tester@example.com\n");
  user.describe("storefront", { ...devcontainer, capAdd: ["SYS_PTRACE"] });
  user.write("storefront/cart.js", CART);
  user.write("storefront/work.sh", WORK);
  user.commit("storefront");
  await user.odh("project", "add", `${user.home}/storefront`);
  await visit("nodes");
  await press(page, "Add node");
  await page.keyboard.type("far\n");
  await sees(page, "Connected");
}

async function newTask({ page }) {
  await follow(page, "Tasks");
  await press(page, "New task");
  await page.getByLabel("Prompt").fill(`${TITLE}\nrun touch NEWS.md && sh work.sh`);
  await press(page, "Add variant");
  await press(page, "Add variant");
  await page.getByLabel("Model").nth(1).fill("mock/other");
  await page.getByLabel("Node", { exact: true }).nth(1).selectOption("far");
  await page.getByLabel("Agent", { exact: true }).nth(2).fill("build");
  await looksRight(page, "new-task");
  await press(page, "Start 3 variants");
  await sees(card(page, 2), "mock/other · on far");
}

/** All start from one commit. So the third is given settings of its own before its retry. */
async function holdTheThird({ user, page }) {
  await follow(page, "Inbox");
  const inbox = region(page, "Needs you");
  await sees(inbox, "3 variants need approval to start");
  await press(inbox, "Keep stopped");
  await sees(inbox, "3 variants failed");
  await follow(inbox, TITLE);
  const { path } = (await variantsOf(user))[2];
  const settings = JSON.stringify({ ...devcontainer, capAdd: ["NET_ADMIN"] });
  fs.writeFileSync(`${path}/.devcontainer/devcontainer.json`, settings);
  for (const number of [1, 2, 3]) {
    await press(card(page, number), "Retry");
    await sees(card(page, number), "Needs approval");
  }
  await press(card(page, 1), "Approve and start");
  for (const number of [1, 2]) await sees(card(page, number), /touch NEWS.md/);
  await sees(card(page, 3), "capAdd=NET_ADMIN");
  await press(card(page, 1), "Allow once");
  await sees(card(page, 1), "Done");
  await sees(card(page, 1), /^\$0\.00\d*[1-9]/);
  await sees(region(page, "Changes"), /toFixed/);
  await looksRight(page, "task-held");
}

async function cutTheLink({ page }) {
  await fetch(`${cable}/cut`, { method: "POST" });
  await sees(card(page, 2), "Unreachable");
  assert.equal(await button(card(page, 2), "Pick").isDisabled(), true);
  await looksRight(page, "task-unreachable");
  await follow(page, "Nodes");
  await sees(page, "Unreachable");
  await looksRight(page, "nodes-unreachable");
  await follow(region(page, "Added"), "storefront");
  await sees(page, "The node far cannot be reached");
  await looksRight(page, "project-unreachable");
  await fetch(`${cable}/mend`, { method: "POST" });
  await follow(region(page, "Open tasks"), TITLE);
}

async function finish({ page }) {
  await press(card(page, 3), "Approve and start");
  for (const number of [2, 3]) {
    await press(card(page, number), "Allow once");
    await sees(card(page, number), "Done");
  }
  const opened = page.context().waitForEvent("page");
  await press(card(page, 2), "OpenCode");
  await sees(await opened, /^You said: Round/);
  await (await opened).close();
  await follow(page, "Inbox");
  await sees(page, "A task is ready for you to pick");
  await looksRight(page, "inbox-ready");
  await follow(page, "Compare and pick");
}

async function compare({ page }) {
  const file = (name) => page.locator(".file", { has: page.getByText(name, { exact: true }) });
  const side = (name, number) => file(name).getByRole("group", { name: `Variant ${number}` });
  await sees(side("cart.js", 1), /toFixed/);
  await sees(side("cart.js", 2), /sum \/ 100/);
  await sees(side("cents.js", 2), "+// <b>Exact</b>");
  await sees(side("cents.js", 1), "No such file");
  await sees(side("basket.js", 3), "Renamed from cart.js");
  await sees(side("cart.js", 3), "Renamed to basket.js");
  await sees(file("NEWS.md"), "The same in each");
  const [left, right] = await Promise.all([1, 2].map((it) => side("cart.js", it).boundingBox()));
  assert.ok(left.y === right.y && left.x < right.x);
  await press(page, "Variant 3");
  await file("basket.js").waitFor({ state: "detached" });
  await page.evaluate(() => scrollTo(0, 0));
  await looksRight(page, "task");
}

async function pickAndDismiss({ user, page }) {
  await press(card(page, 2), "Pick");
  await press(page.getByRole("dialog"), "Pick");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  await sees(page, "Variant 2 is ready to merge");
  for (const number of [1, 3]) await sees(card(page, number), "Stopped");
  await page.evaluate(() => scrollTo(0, 0));
  await looksRight(page, "task-picked");
  const [first, winner] = await variantsOf(user);
  await sees(page, `git -C ${user.home}/storefront merge ${winner.branch}`);
  user.git("storefront", "merge", "-q", winner.branch);
  assert.match(fs.readFileSync(`${user.home}/storefront/cart.js`, "utf8"), /sum \/ 100/);
  await follow(page, "Tasks");
  await looksRight(page, "tasks");
  await follow(region(page, "Picked"), TITLE);

  await press(page, "Dismiss…");
  await press(page, "Dismiss");
  await sees(card(page, 1), /^It was kept/);
  assert.ok(fs.existsSync(first.path));
  await press(page, "Dismiss…");
  await page.getByLabel("Delete the other variants' work too").check();
  await press(page, "Dismiss");
  for (const number of [1, 3]) await sees(card(page, number), "Removed");
  assert.ok(!fs.existsSync(first.path));
}

async function startOnTheNode({ page }) {
  await follow(page.getByRole("navigation", { name: "Your projects" }), "storefront");
  const row = region(page, "Checkouts").getByRole("listitem").first();
  await choose(row, "More for main", "Start on a node…");
  await press(page.getByRole("dialog"), "Start");
  await sees(row, "Running");
  await sees(row, /far$/);
  await follow(page, "Nodes");
  await looksRight(page, "nodes");
  await choose(page, "More for far", "Remove the node…");
  await press(page, "Remove");
  await sees(page.getByRole("alert"), /environment/);
  await press(page, "Cancel");
  await follow(region(page, "Added"), "storefront");
  await choose(row, "More for storefront", "Remove the container…");
  await press(page, "Remove");
  await sees(row, "Not started");
  await follow(page, "Nodes");
  await choose(page, "More for far", "Remove the node…");
  await press(page, "Remove");
  await sees(page, "Everything runs on this machine");
}

scenario(
  "three variants, one remote and one held for approval, and a winner",
  async (given) => {
    given.page.context().setDefaultTimeout(90_000);
    for (const step of [
      addNode,
      newTask,
      holdTheThird,
      cutTheLink,
      finish,
      compare,
      pickAndDismiss,
      startOnTheNode,
    ]) {
      await step(given);
    }
  },
  env,
);
