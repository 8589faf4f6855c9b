import assert from "node:assert/strict";
import { fromWeb } from "./browser.mjs";

const PHONE = { width: 340, height: 720 };
const SCREENSHOTS = process.env.ODH_SCREENSHOTS;

async function violationsOn(page) {
  if (!(await page.evaluate(() => "axe" in window)))
    await page.evaluate(fromWeb("axe-core").source);
  const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
  return violations.flatMap(({ id, nodes }) =>
    nodes.map((it) => `${id}: ${it.html} ${it.failureSummary}`),
  );
}

/** The terminal and the chart learn of a new size in one frame, and are drawn in the next. */
async function resize(page, size) {
  await page.setViewportSize(size);
  await page.evaluate(async (width) => {
    const frame = () => new Promise(requestAnimationFrame);
    while (innerWidth !== width) await frame();
    for (let n = 0; n < 3; n++) await frame();
  }, size.width);
}

/** Checks the page with axe in both themes, and that it fits a phone. Can leave screenshots. */
export async function looksRight(page, name) {
  const shoot = (variant, fullPage) =>
    SCREENSHOTS && page.screenshot({ path: `${SCREENSHOTS}/${name}-${variant}.png`, fullPage });
  await page.mouse.move(0, 0);
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    await shoot(colorScheme);
    assert.deepEqual(await violationsOn(page), [], `${name}, ${colorScheme}`);
  }
  const size = page.viewportSize();
  await resize(page, PHONE);
  await shoot("phone", true);
  const overflows = await page.evaluate(() =>
    [document.documentElement, ...document.querySelectorAll("header, dialog .body, .card")]
      .filter((it) => it.scrollWidth > it.clientWidth)
      .map((it) => it.outerHTML.slice(0, 200)),
  );
  assert.deepEqual(overflows, [], `${name} on a phone`);
  await resize(page, size);
}
