import { once } from "node:events";
import type { Locator, Page } from "playwright-core";
import { expect } from "vitest";
import { test } from "./testing/browser.ts";
import { EXAMPLE_PAGES, workedExample } from "./testing/example.ts";
import { button, submit } from "./testing/turns.ts";

const CONTROLS = "a[href], button, input, select, summary";
const MOST_TABS = 150;

/** Goes to a control by Tab alone, and types the keys there. */
async function reach(control: Locator, ...keys: string[]) {
  const { keyboard } = control.page();
  for (let tabs = 0; !(await control.evaluate((element) => element === document.activeElement)); tabs++) {
    expect(tabs, `Tab never came to ${control}`).toBeLessThan(MOST_TABS);
    await keyboard.press("Tab");
  }
  for (const key of keys) await keyboard.press(key);
}

/** What a pointer can press, and one round of Tab does not reach with a ring around it. */
async function missedByTab(page: Page) {
  const round = await page.evaluateHandle((selector) => {
    const pressable = [...document.querySelectorAll("body *")].filter(
      (each) =>
        each.checkVisibility() &&
        !each.matches(":disabled") &&
        (each.matches(selector) ||
          (getComputedStyle(each).cursor === "pointer" && !each.closest(`${selector}, label`))),
    );
    const missed = new Set(pressable);
    addEventListener("focusin", ({ target }) => {
      if (getComputedStyle(target as Element).outlineStyle !== "none") missed.delete(target as Element);
    });
    return missed;
  }, CONTROLS);
  const missed = () =>
    round.evaluate((left) => [...left].filter((each) => each.isConnected).map((each) => each.outerHTML));
  for (let tabs = 0; tabs < MOST_TABS && (await missed()).length > 0; tabs += 10)
    for (let each = 0; each < 10; each++) await page.keyboard.press("Tab");
  return missed();
}

test("Tab reaches all that a pointer can press, on each page", async ({ server, open }) => {
  await workedExample(server);
  const page = await open({ viewport: { width: 1280, height: 1400 } });
  for (const [address, text] of EXAMPLE_PAGES) {
    await page.goto(`${server.url}/#/${address}`);
    await page.getByText(text).first().waitFor();
    expect([address, await missedByTab(page)]).toEqual([address, []]);
  }
});

test("each kind of action works by keys alone", async ({ server, open }) => {
  const { docs } = await workedExample(server);
  await submit(server, ...["one", "two"].map((id) => ({ id, label: id, threadId: "t" })));
  const page = await open({ viewport: { width: 1280, height: 1400 } });
  const press = (name: string | RegExp) => reach(page.getByRole("button", { name, exact: true }), "Enter");
  const follow = (name: string) => reach(page.getByRole("link", { name, exact: true }).first(), "Enter");
  const stored = (path: string) => expect.poll(() => server.api("GET", `/v1/${path}`));

  await press(/^Clean 1 leftover/);
  await press("End them");
  await page.getByText("Ended 1 leftover.").waitFor();
  await reach(page.getByRole("group", { name: "Claude Code in shop" }).locator("summary"), "Space");
  await page.getByRole("link", { name: "Open its turn" }).waitFor();
  const exited = once(docs.child, "exit");
  await press("Force stop session: Claude Code in docs");
  await press("Force stop");
  await exited;
  await press("Start now: summary");
  await stored("turns/summary").toMatchObject({ state: "running" });
  await press("Remove: digest");
  await stored("turns/digest").toMatchObject({ outcome: "cancelled" });

  await follow("two");
  await reach(page.getByLabel("Priority", { exact: true }), "ArrowDown");
  await press(/^Change priority/);
  await stored("turns/two").toMatchObject({ priority: "background" });
  await reach(page.getByLabel(/^Place in/), "Home", "b");
  await press(/^Move/);
  await stored("turns/one").toMatchObject({ waitingOn: { blockedBy: ["two"] } });
  await follow("Live");
  await follow("index");
  await press("Stop: index");
  await stored("turns/index").toMatchObject({ stop: expect.any(String) });
  await press("Force stop");
  await press("Force stop: index");
  await stored("turns/index").toMatchObject({ stop: "forced" });
  await press("Close");

  await follow("History");
  await reach(page.getByLabel("Search", { exact: true }), ..."depl");
  await expect.poll(() => page.getByTestId("label").allTextContents()).toEqual(["deploy"]);
  await follow("Settings");
  await reach(page.getByRole("switch", { name: "Limit running tools" }), "Space");
  await stored("settings").toMatchObject({ maxRunningTools: 2 });
  await reach(page.getByLabel("Longest pause (seconds)"), "9", "Enter");
  await stored("settings").toMatchObject({ memory: { maxPauseMs: 9000 } });
  await press("Switch to the dark theme");
  await button(page, "Switch to the light theme").waitFor();
  await press("Sign out");
  await reach(page.getByLabel("Token"));
  await page.keyboard.insertText(server.token());
  await page.keyboard.press("Enter");
  await page.getByText("Connected", { exact: true }).waitFor();
});
