import { spawn } from "node:child_process";
import { once } from "node:events";
import type { TurnPage } from "@turngate/contracts";
import type { Locator, Page, Route } from "playwright-core";
import { expect } from "vitest";
import { test } from "../testing/browser.ts";
import { button, expectFitForAll, fill, labels, row, submit } from "../testing/turns.ts";

const says = (page: Page, text: string) => page.getByRole("status").getByText(text).waitFor();

async function centreOf(target: Locator): Promise<[number, number]> {
  const box = await target.boundingBox();
  if (box === null) throw new Error("The button is not shown");
  return [box.x + box.width / 2, box.y + box.height / 2];
}

test("a double-click, a held key and a click as rows shift hit no other turn", async ({ server, open }) => {
  await fill(server, "hog", "a", "b", "c", "d", "e", "f");
  const page = await open();
  const waiting = async () => (await server.api<TurnPage>("GET", "/v1/turns?state=waiting")).turns.map(({ id }) => id);

  // The second click comes only once the next turn's button is under the mouse.
  const point = await centreOf(button(page, "Remove: a"));
  await page.mouse.click(...point);
  await says(page, "Removed: a");
  await expect.poll(() => centreOf(button(page, "Remove: b"))).toEqual(point);
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await page.mouse.move(0, 0);

  await button(page, "Remove: c").focus();
  await page.keyboard.down("Enter");
  await says(page, "Removed: c");
  await button(page, "Remove: d").focus();
  await page.keyboard.down("Enter");
  await page.keyboard.up("Enter");
  await expect.poll(() => labels(page)).toEqual(["hog", "b", "d", "e", "f"]);
  expect(await waiting()).toEqual(["b", "d", "e", "f"]);

  // With the page's clock stopped, all that follows is one moment to it.
  await page.evaluate(() => {
    const nowMs = performance.now();
    performance.now = () => nowMs;
  });
  const aimed = await centreOf(button(page, "Remove: d"));
  await server.api("POST", "/v1/turns/b/cancel", {});
  await expect.poll(() => centreOf(button(page, "Remove: e"))).toEqual(aimed);
  await page.mouse.click(...aimed);
  await says(page, "The page moved as you clicked");
  expect(await waiting()).toEqual(["d", "e", "f"]);

  // Under a moving mouse the rows stay put.
  await server.api("POST", "/v1/turns/d/cancel", {});
  let step = 0;
  const textUnderMouse = async () => {
    await page.mouse.move(aimed[0] + (step++ % 2), aimed[1]);
    return (await row(page, "d").allTextContents()).join();
  };
  await expect.poll(textUnderMouse).toContain("Gone");
  expect(await centreOf(button(page, "Remove: e"))).toEqual(aimed);
});

test("an action is busy until answered, and is refused if its turn has moved on", async ({ server, open }) => {
  await fill(server, "hog", "starts", "completes");
  const page = await open();
  const remove = async (id: string, ...finished: string[]) => {
    const held: Route[] = [];
    await page.route(`**/${id}/cancel`, (route) => void held.push(route));
    await button(page, `Remove: ${id}`).press("Enter");
    await expect.poll(() => held.length).toBe(1);
    expect(await button(page, `Remove: ${id}`).getAttribute("aria-busy")).toBe("true");
    expect(await button(page, `Start now: ${id}`).getAttribute("aria-disabled")).toBe("true");
    for (const other of finished) await server.api("POST", `/v1/turns/${other}/finish`, {});
    await held[0]?.continue();
  };
  await remove("starts", "hog");
  await says(page, "Not removed: starts. It is running now.");
  expect(await server.api("GET", "/v1/turns/starts")).toMatchObject({ state: "running", stop: null });
  await remove("completes", "starts", "completes");
  await says(page, "Not removed: completes. It had already ended: completed.");
});

test("Force stop names the thread, and then says what happened", async ({ server, open, onTestFinished }) => {
  const children = ["one", "two"].map((id) => ({ id, child: spawn("sleep", ["120"], { stdio: "ignore" }) }));
  onTestFinished(() => {
    for (const { child } of children) child.kill("SIGKILL");
  });
  const exited = Promise.any(children.map(({ id, child }) => once(child, "exit").then(() => id)));
  for (const { id, child } of children) {
    await submit(server, { id, label: "agent", threadId: `chat-${id}`, stopGraceMs: 600_000 });
    await server.api("POST", `/v1/turns/${id}/renew`, { pid: child.pid });
  }
  server.setHost({ memoryFull: 50 });
  const page = await open();
  const dialog = page.getByRole("dialog");
  await button(page, "Force stop agent on thread chat-two").dblclick();
  await dialog.getByText("chat-two", { exact: true }).waitFor();
  await button(page, "Force stop: agent on thread chat-two").press("Enter");
  await says(page, "Forced to stop: agent on thread chat-two");
  expect(await exited).toBe("two");
  await server.api("POST", "/v1/turns/two/finish", { outcome: "cancelled" });
  await says(page, "The operator forced it to stop");
  await page.keyboard.press("Enter");
  await dialog.waitFor({ state: "detached" });

  await page
    .getByRole("region", { name: "Severe pressure" })
    .getByRole("link", { name: "agent" })
    .and(page.locator("[href$=one]"))
    .press("Enter");
  await expect
    .poll(() => page.getByRole("region", { name: "Memory, CPU" }).textContent())
    .toMatch(/Peak memory[\d.]+ .iB/);
  await expectFitForAll(page);
  await button(page, "Force stop").press("Enter");
  await button(page, "Force stop: agent on thread chat-one").waitFor();
  await server.api("POST", "/v1/turns/one/finish", {});
  await says(page, "It has ended: completed.");
  expect(await dialog.getByRole("button").allTextContents()).toEqual(["Close"]);
});

test("case 167: once Force stop is sent nothing offers to keep the turn, and a late answer is told", async ({
  server,
  open,
}) => {
  await submit(server, { id: "slow", label: "slow", stopGraceMs: 600_000 });
  const page = await open();
  await page.goto(`${server.url}/#/turns/slow`);
  const dialog = page.getByRole("dialog");
  const buttons = () => expect.poll(() => dialog.getByRole("button").allTextContents());
  const held: Route[] = [];
  await page.route("**/slow/force-stop", (route) => void held.push(route));
  const send = async () => {
    await button(page, "Force stop: slow").and(page.locator("[aria-disabled=false]")).press("Enter");
    await expect.poll(() => held.length).toBe(1);
    return held.pop();
  };
  await button(page, "Force stop").press("Enter");
  await buttons().toEqual(["Keep running", "Force stop"]);

  await page.route("**/v1/turns/slow", (route) => route.abort());
  await says(page, "Nothing can be stopped until the server answers again.");
  expect(await button(page, "Force stop: slow").isDisabled()).toBe(true);
  await page.unroute("**/v1/turns/slow");

  const lost = await send();
  await says(page, "cannot be taken back");
  await buttons().toEqual(["Close", "Force stop"]);
  await lost?.abort();
  await says(page, "may or may not be forced to stop");
  await buttons().toEqual(["Close", "Force stop"]);

  const slow = await send();
  await button(page, "Close").press("Enter");
  await dialog.waitFor({ state: "detached" });
  await slow?.continue();
  await page.getByRole("alert").getByText("Forced to stop: slow").waitFor();
});
