import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { ROOT } from "./user.mjs";

const SKIPPED = 77;

/** Loads one of the dashboard's development packages. */
export const fromWeb = createRequire(path.join(ROOT, "web/package.json"));

const executablePath = ["chromium", "chromium-browser", "google-chrome"]
  .flatMap((name) => process.env.PATH.split(":").map((folder) => path.join(folder, name)))
  .find((file) => fs.existsSync(file));
if (!executablePath) {
  console.error("Chromium is missing from PATH, so the browser tests cannot run.");
  process.exit(process.env.CI ? 1 : SKIPPED);
}

export function launch() {
  return fromWeb("playwright-core").chromium.launch({ executablePath });
}
