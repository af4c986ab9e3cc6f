import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { formatBytes, type TimelineDetail, type Turn, type TurnPage } from "@turngate/contracts";
import type { Page } from "playwright-core";
import { expect } from "vitest";
import { CLI } from "../../../../tooling/layout.mjs";
import { expectNoAxeViolations, test } from "../testing/browser.ts";
import type { TestServer } from "../testing/server.ts";

const LARGE_MIB = 200;

async function turngate(server: TestServer, command: string, ...args: string[]): Promise<string> {
  const env = { PATH: process.env.PATH, HOME: server.dir };
  return (await promisify(execFile)(process.execPath, [CLI, command, "--data-dir", server.dataDir, ...args], { env }))
    .stdout;
}

const openTimeline = (page: Page) => page.getByRole("navigation").getByRole("link", { name: "Timeline" }).click();
const barOf = (page: Page, label: string) => page.locator(".rows").getByRole("link", { name: `${label},` });

async function factsShown(page: Page): Promise<Record<string, string>> {
  const texts = await page.getByRole("tooltip").locator("dt, dd").allTextContents();
  return Object.fromEntries(texts.flatMap((text, index) => (index % 2 === 0 ? [[text, texts[index + 1]]] : [])));
}

test("166: shows every command of a burst after a restart, with history's times, and who took the memory", async ({
  server,
  open,
}) => {
  await server.api("PATCH", "/v1/settings", { maxRunningTurns: 2 });
  const shorts = [1, 2, 3, 4, 5, 6].map((number) => `short ${number}`);
  // It holds its memory until the server has measured it.
  const hold = `globalThis.held = Buffer.alloc(${LARGE_MIB} * 2 ** 20, 1); setInterval(() => fs.existsSync(process.argv[1]) && process.exit(), 50); setTimeout(process.exit, 90_000)`;
  const done = join(server.dir, "done");
  const runs = Promise.all([
    turngate(server, "run", "--label", "<b>large</b>", "--thread", "build", "--", process.execPath, "-e", hold, done),
    ...shorts.map((label) => turngate(server, "run", "--label", label, "--", "sleep", "0.2")),
  ]);
  const largestSeen = async () => {
    const { memory } = await server.api<TimelineDetail>("GET", "/v1/timeline/detail");
    return Math.max(0, ...memory.flatMap(({ owners }) => owners.map(({ bytes }) => bytes)));
  };
  await expect.poll(largestSeen, { timeout: 60_000 }).toBeGreaterThan(LARGE_MIB * 2 ** 20);
  writeFileSync(done, "");
  await runs;
  await server.restart();
  const history = (await turngate(server, "history")).split("\n");
  const { turns }: TurnPage = JSON.parse(await turngate(server, "history", "--json"));
  expect(turns).toHaveLength(7);

  const page = await open({ role: "client" });
  await openTimeline(page);
  await page.getByRole("heading", { name: "7 turns and 0 commands" }).waitFor();
  for (const { id, label, submittedAt } of turns) {
    await barOf(page, label).hover();
    await page.getByRole("tooltip", { name: label }).waitFor();
    const facts = await factsShown(page);
    expect(history.find((line) => line.includes(id))).toMatch(new RegExp(`ago +${facts.Waited} +${facts.Ran} `));
    expect(facts.Submitted).toBe(new Date(submittedAt).toTimeString().slice(0, 8));
  }
  const large = turns.find(({ threadId }) => threadId === "build");
  await page.mouse.move(0, 0);
  await page.getByRole("slider", { name: /^Moment shown/ }).focus();
  expect(Object.keys(await factsShown(page))[0]).toBe("build");
  expect(await page.getByRole("list", { name: "Largest" }).getByRole("listitem").nth(1).textContent()).toBe(
    large.label + formatBytes(large.peakBytes),
  );
  await expectNoAxeViolations(page);
  await barOf(page, large.label).click();
  await page.getByRole("heading", { name: large.label }).waitFor();
  expect(page.url()).toContain(`#/turns/${large.id}`);
});

test("176: keeps its period in the address, follows the present, and works by keyboard on a phone", async ({
  server,
  open,
}) => {
  const page = await open({ theme: "dark", viewport: { width: 375, height: 700 } });
  await openTimeline(page);
  await page.getByText("Nothing waited or ran in this time").waitFor();
  await page.getByRole("combobox", { name: "Period" }).selectOption("5 minutes");
  await page.reload();
  expect(await page.getByRole("combobox", { name: "Period" }).inputValue()).toBe("300000");

  const submit = (label: string, more: object) =>
    server.api<Turn>("POST", "/v1/turns", { label, leaseMs: 600_000, ...more });
  const first = await submit("first", { threadId: "chat" });
  const tool = await submit("its tool", { kind: "tool", parentId: first.id });
  await submit("second", { threadId: "chat" });
  await page.getByRole("heading", { name: "2 turns and 1 command" }).waitFor();
  expect(await page.locator(".rows .row-name").allTextContents()).toEqual(["chat", "", ""]);
  await server.api("POST", `/v1/turns/${tool.id}/finish`, { outcome: "failed" });
  await barOf(page, "its tool, Command Failed").waitFor();

  await page.getByRole("button", { name: "Earlier" }).press("Enter");
  await page.getByText("Nothing waited or ran in this time").waitFor();
  expect(page.url()).toMatch(/#\/timeline\?seconds=300&until=/);
  await page.getByRole("button", { name: "Now" }).press("Enter");
  await barOf(page, "first").press("ArrowDown");
  await page.getByRole("tooltip", { name: "second" }).waitFor();
  expect(await factsShown(page)).toMatchObject({ Turn: "Queued", "Mostly for": "Thread order" });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
  await expectNoAxeViolations(page);
  await page.keyboard.press("ArrowDown");
  await page.getByRole("tooltip", { name: "its tool" }).waitFor();
  await page.keyboard.press("Enter");
  await page.getByRole("heading", { name: "its tool" }).waitFor();
  await page.goBack();
  expect(await page.getByRole("combobox", { name: "Period" }).inputValue()).toBe("300000");
});
