import type { Locator, Page } from "playwright-core";
import { expect } from "vitest";
import { test } from "../testing/browser.ts";
import { EXAMPLE_PAGES, startShell, workedExample } from "../testing/example.ts";
import { button, fill } from "../testing/turns.ts";

const viewport = { width: 375, height: 700 };
const THUMB_PX = 44;

/** The controls that are too small for a thumb, or that reach past the screen. A box is pressed by its label. */
const unfitControls = (page: Page) =>
  page.locator("button, select, input, summary, nav a").evaluateAll(
    (controls, least) =>
      controls
        .filter((control) => control.checkVisibility())
        .filter((control) => {
          const { width, height, right } = (control.closest("label") ?? control).getBoundingClientRect();
          return Math.round(Math.min(width, height)) < least || right > innerWidth;
        })
        .map((control) => control.outerHTML),
    THUMB_PX,
  );

const isCovered = (control: Locator) =>
  control.evaluate((element) => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    return [top + 2, bottom - 2].some((y) => {
      const above = document.elementFromPoint((left + right) / 2, y);
      return above?.closest(".result") != null;
    });
  });

test("case 173: at 375 px, each control of each page has room for a thumb", async ({ server, open }) => {
  await workedExample(server);
  const page = await open({ viewport });
  for (const [address, text] of EXAMPLE_PAGES) {
    await page.goto(`${server.url}/#/${address}`);
    await page.getByText(text).first().waitFor();
    expect([address, await unfitControls(page)]).toEqual([address, []]);
    expect([address, await page.evaluate(() => document.documentElement.scrollWidth)]).toEqual([address, 375]);
  }
  await page.goto(`${server.url}/#/settings`);
  await button(page, "Add limit").click();
  await page
    .getByLabel("Provider", { exact: true })
    .or(page.getByLabel("Name", { exact: true }))
    .first()
    .waitFor();
  expect(await unfitControls(page)).toEqual([]);
});

test("case 173: the banner's names are whole, and a message leaves the next button clear", async ({ server, open }) => {
  const label = "Review the billing service's migration to the new ledger";
  const threadId = "repositories/billing/pulls/1041";
  await fill(server, { id: "hog", label, threadId }, ..."abcdefgh");
  await server.api("POST", "/v1/turns/hog/renew", { pid: startShell("read -r _").pid });
  server.setHost({ memoryFull: 50 });
  const page = await open({ viewport });
  for (const name of [label, threadId]) {
    const link = page.getByRole("region", { name: "Severe pressure" }).getByRole("link", { name });
    const cutPx = await link.evaluate((element) =>
      [element, ...element.children].map(
        (each) => each.scrollWidth - each.clientWidth + each.scrollHeight - each.clientHeight,
      ),
    );
    expect(Math.max(...cutPx)).toBe(0);
  }
  await page.getByText("In no session").waitFor();
  expect(await unfitControls(page)).toEqual([]);

  for (const [pressed, next, y] of [
    ["a", "b", 640],
    ["b", "c", 20],
  ] as const) {
    const remove = button(page, `Remove: ${pressed}`);
    await remove.evaluate((element, top) => scrollBy(0, element.getBoundingClientRect().top - top), y);
    await remove.press("Enter");
    await page.getByText(`Removed: ${pressed}`).waitFor();
    await remove.waitFor({ state: "detached" });
    expect(await isCovered(button(page, `Remove: ${next}`))).toBe(false);
  }
});
