import { createRequire } from "node:module";
import { findChromium } from "../../../tooling/testing/chromium.mjs";

const { chromium } = createRequire(new URL("../../../apps/web/package.json", import.meta.url))("playwright-core");

/** A blank page of 1280 by 800, which is signed in to the dashboard of whichever server it opens. */
export async function openPage(keep, token) {
  const executablePath = findChromium();
  if (executablePath === undefined) throw new Error("Install Chromium, or set TURNGATE_CHROMIUM to its path.");
  const args = ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];
  const browser = keep(await chromium.launch({ executablePath, args }));
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  await page.addInitScript((given) => sessionStorage.setItem("turngate.token", given), token);
  return page;
}
