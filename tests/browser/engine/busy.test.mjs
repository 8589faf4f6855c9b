import { follow, press, region, scenario, sees, until } from "../harness.mjs";
import { looksRight } from "../looks.mjs";

const { env, devcontainer } = JSON.parse(process.env.ODH_GIVEN);
const BRANCHES = ["a", "b", "c", "d", "e", "f"];

scenario(
  "more starts than a browser has connections, and a restart of the server",
  async ({ user, page, visit, child, link }) => {
    page.context().setDefaultTimeout(90_000);
    user.configure({});
    const postCreateCommand = "echo waiting; until [ -e go ]; do sleep 0.2; done";
    user.describe("project", { ...devcontainer, postCreateCommand });
    user.commit("project");
    for (const name of BRANCHES) user.git("project", "worktree", "add", "-q", `../${name}`);
    await user.odh("project", "add");
    await visit("projects/1");
    const rows = region(page, "Checkouts").getByRole("listitem");
    for (let at = 0; at <= BRANCHES.length; at++) {
      await press(rows.nth(at), "Start");
      await sees(rows.nth(at), "Starting");
    }
    await follow(page, "Config");
    await sees(page, "ssh_agent");
    await page.goBack();
    for (const name of ["project", ...BRANCHES]) user.write(`${name}/go`, "");
    await until(async () => (await rows.getByText("Running").count()) === BRANCHES.length + 1);

    await follow(page, "Overview");
    await sees(region(page, "OpenCode"), "Not installed");
    await looksRight(page, "project-many");
    await follow(page, "Terminal");
    await sees(page.locator(".xterm-rows"), /[#$]/);
    child.kill("SIGKILL");
    await sees(page.locator(".shell"), "Connecting");
    await child.exited;
    await user.serve(link.port);
    await sees(page, "No terminal is open");
    await press(page, "New terminal");
    await sees(page.locator(".xterm-rows"), /[#$]/);
    await page.keyboard.type("echo back $((6 * 7))\n");
    await sees(page.locator(".xterm-rows"), "back 42");
  },
  env,
);
