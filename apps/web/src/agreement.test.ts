import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { formatBytes } from "@turngate/contracts";
import type { Locator } from "playwright-core";
import { expect, vi } from "vitest";
import { CLI } from "../../../tooling/layout.mjs";
import { test } from "./testing/browser.ts";
import { workedExample } from "./testing/example.ts";
import { row } from "./testing/turns.ts";

type Cells = Record<string, string>;

/** The page asks for its sessions every two seconds, and both it and the commands round up. */
const LAG_SECONDS = 4;
let commandBeganMs = 0;

/** The rows of the table whose head begins with `first`. A cell lies under its title, whichever way it is aligned. */
function tableIn(output: string, first: string): Cells[] {
  const lines = output.split("\n");
  const [head = "", ...rest] = lines.slice(lines.findIndex((line) => line.startsWith(`${first}  `)));
  const wordsOf = (line: string) => [...line.matchAll(/\S+(?: \S+)*/g)];
  const titleAt = ({ index, 0: text }: RegExpExecArray) =>
    wordsOf(head).find((title) => title.index < index + text.length && index < title.index + title[0].length)?.[0];
  const rows = rest.slice(0, rest.indexOf("")).map(wordsOf);
  expect(rows.length, `The rows under ${first}`).toBeGreaterThan(0);
  return rows.map((cells) => Object.fromEntries(cells.map((cell) => [titleAt(cell), cell[0]])));
}

/** The amounts in a text, each with its unit, however they are spaced and grouped. */
const figuresIn = (text: string): string[] =>
  [...text.replace(/(\d),(?=\d{3})/g, "$1").matchAll(/(\d+(?:\.\d+)?) ?((?:ms|s|min|[KMG]?i?B)\b|%)?/g)].map(
    ([, amount, unit = ""]) => Number(amount) + unit,
  );

/** Some amounts of an element are in children that touch, so each text in it is set apart. */
const textOf = (element: Locator) =>
  element.evaluate((root) => {
    const read = (node: Node): string =>
      node instanceof Element ? ` ${[...node.childNodes].map(read).join("")} ` : (node.textContent ?? "");
    return read(root).replace(/\s+/g, " ").trim();
  });

/** All the figures in an element must be those of the command's cells, in order. A `~` marks a running clock. */
async function expectFigures(element: Locator, ...cells: (string | undefined)[]) {
  const text = await textOf(element);
  const shown = figuresIn(text.replace(/\d+:\d\d:\d\d/g, ""));
  const told = cells.flatMap((cell = "") => figuresIn(cell).map((figure) => ({ figure, ticks: cell.startsWith("~") })));
  const secondsOf = (figure = "") => (figure.endsWith("ms") ? 0 : Number.parseFloat(figure));
  const leeway = LAG_SECONDS + (performance.now() - commandBeganMs) / 1000;
  const expected = told.map(({ figure, ticks }, index) =>
    ticks && Math.abs(secondsOf(figure) - secondsOf(shown[index])) <= leeway ? shown[index] : figure,
  );
  expect(shown, text).toEqual(expected);
}

test("each figure on the Live, History, turn and Report pages is the command's", async ({ server, open }) => {
  // The room kept for tools is a running mean, which would move each second if the first tool were expected to be large.
  await server.api("PATCH", "/v1/settings", { memory: { defaultTurnBytes: 0 } });
  await workedExample(server);
  const page = await open({ viewport: { width: 1280, height: 1400 } });
  const region = (name: string | RegExp) => page.getByRole("region", { name, exact: true });
  const visit = (address: string) => page.goto(`${server.url}/#/${address}`);
  /** Measurements move, and the page follows them a moment later. So a comparison that fails is made again. */
  const compare = (args: string, check: (output: string) => Promise<void>) =>
    vi.waitFor(
      async () => {
        commandBeganMs = performance.now();
        const command = [CLI, ...args.split(" "), "--data-dir", server.dataDir];
        await check((await promisify(execFile)(process.execPath, command, { env: { HOME: server.dir } })).stdout);
      },
      { timeout: 60_000, interval: 500 },
    );
  const lineOf = (output: string, start: string) => output.split("\n").find((line) => line.trim().startsWith(start));

  await page.getByText("In no session").waitFor();
  await compare("top", async (top) => {
    const [host = "", total, left] = top.split("\n");
    await expectFigures(region("Sessions").locator(".card-title"), total, host.split(" · ")[1], left);
    const rows = tableIn(top, "SESSION");
    const sessions = rows.filter(({ THREAD }) => THREAD !== undefined);
    expect(sessions).toHaveLength(4);
    for (const session of sessions) {
      const group = page.getByRole("group", { name: session.SESSION, exact: true });
      const summary = group.locator("summary");
      expect((await textOf(summary.locator(".badge"))).toLowerCase()).toBe(session.STATE);
      await expectFigures(summary.locator(".session-name"), session.TTY, `~${session.AGE}`);
      await expectFigures(summary.locator(".session-memory"), session.MEMORY);
      await expectFigures(summary.locator(".session-cpu"), session.CPU);
    }
    const parts = rows.filter(({ STATE = "" }) => ["agent", "running", "leftover"].includes(STATE));
    expect(parts).toHaveLength(6);
    for (const { AGE = "", PID, MEMORY, CPU } of parts)
      await expectFigures(page.locator(".session li", { hasText: `pid ${PID}` }), `~${AGE}`, PID, MEMORY, CPU);
  });

  await compare("status", async (status) => {
    const [host] = tableIn(status, "HOST");
    const turns = tableIn(status, "TURN");
    const [, suspended, waiting] = figuresIn(status);
    const tile = (name: string) => page.locator(".tile", { has: page.getByText(name, { exact: true }) });
    await expectFigures(tile("Running"), host.RUNNING, host.TOOLS, suspended);
    await expectFigures(tile("Waiting"), waiting);
    const oldest = turns.find(({ TURN }) => TURN === "api-prompt");
    await expectFigures(tile("Oldest in line"), `~${oldest.FOR}`, oldest.WHY);
    expect(await page.locator(".turn").count()).toBe(turns.length);
    for (const { LABEL, STATE, FOR, WHY } of turns)
      await expectFigures(row(page, LABEL), WHY, STATE.startsWith("waiting") ? STATE : `~${FOR}`);

    const card = region(/^Host /);
    await expectFigures(card.getByText("pacing on"), host.RUNNING, host.TOOLS);
    const legend = (name: RegExp) => card.getByRole("figure", { name }).getByRole("list");
    await expectFigures(legend(/^Pressure/), ...tableIn(status, "SIGNAL").map(({ READING }) => READING));
    await expectFigures(legend(/^Memory/), host["MEMORY AVAILABLE"].split(" of ")[0], host.PROMISED);
    await expectFigures(card.getByRole("table"), lineOf(status, "Memory:"));
    await expectFigures(card.getByText("Kept:"), lineOf(status, "Kept:"));
    const [, nextMib] = /needs (\d+) MiB/.exec(status);
    await expectFigures(card.getByText("The next turn"), formatBytes(Number(nextMib) * 2 ** 20));
    for (const { QUOTA, RUNNING, WAITING } of tableIn(status, "QUOTA"))
      await expectFigures(region("Quotas").locator("li", { hasText: QUOTA }), RUNNING, WAITING);
    for (const { TENANT, RUNNING, WAITING, WEIGHT } of tableIn(status, "TENANT")) {
      const tenant = region("Tenants").locator("li", { hasText: TENANT });
      await expectFigures(tenant.locator(".figures"), RUNNING, WAITING);
      await expectFigures(tenant.getByText("Weight"), WEIGHT);
    }
  });

  let peak = "";
  await visit("turns/review");
  await compare("show review", async (show) => {
    const told = (name: string) => lineOf(show, `${name}  `).slice(name.length).trim();
    const fact = (name: string) => page.locator(`dt:text-is("${name}") + dd`);
    for (const name of ["Ran", "Attempts", "Peak memory", "CPU time"]) await expectFigures(fact(name), told(name));
    for (const name of ["Submitted", "Started", "Ended"])
      expect(await fact(name).locator("time").getAttribute("datetime")).toBe(told(name));
    peak = told("Peak memory");
    await expectFigures(region("Memory, CPU and tokens"), peak, told("CPU time"), told("Tokens"));
    await expectFigures(region("Tokens of requests"), told("Tokens of requests"));
    const [{ TIME }] = tableIn(show, "WAITED FOR");
    await expectFigures(region("Waits by reason"), TIME, TIME);
    const [{ WAITED, RAN }] = tableIn(show, "REQUEST");
    await expectFigures(region("Requests").getByText(/^waited/), WAITED, RAN);
  });

  await visit("history?kind=turn");
  await compare("history --kind turn", async (history) => {
    const ended = tableIn(history, "TURN").filter(({ STATE }) => STATE === "completed" || STATE === "failed");
    expect(await page.getByTestId("label").allTextContents()).toEqual(ended.map(({ LABEL }) => LABEL));
    for (const { LABEL, WAITED, RAN } of ended)
      await expectFigures(row(page, LABEL).getByText(/^waited/), WAITED, RAN, LABEL === "review" ? peak : "");
  });

  // The report counts the time of what still runs, so its figures stand still only once all has ended.
  for (const state of ["waiting", "live"]) {
    const { turns } = await server.api<{ turns: { id: string }[] }>("GET", `/v1/turns?state=${state}&order=newest`);
    for (const { id } of turns)
      await server.api("POST", `/v1/turns/${id}/${state === "live" ? "finish" : "cancel"}`, {});
  }
  await visit("report");
  await compare("report", async (report) => {
    await page.getByRole("button", { name: "Refresh" }).click();
    const [count = "", finding = ""] = report.split("\n");
    await page.getByText(`From ${count.split(",")[0]}`).waitFor();
    const [, waited, share] = figuresIn(finding.slice(finding.lastIndexOf(": ")));
    await expectFigures(region("Narrowest limit"), finding, share, waited);
    const tables = report.split("\n\n").filter((block) => / {2}/.test(block));
    expect(await page.getByRole("table").count()).toBe(tables.length);
    for (const [index, block] of tables.entries()) {
      const head = block.split("\n").find((line) => line.includes("  "));
      const rows = tableIn(`${block}\n`, head.split("  ")[0]);
      const shown = page.getByRole("table").nth(index).locator("tbody tr");
      expect(await shown.count()).toBe(rows.length);
      for (const [at, { "AT ONCE": level, "PER MIN": rate, "MOSTLY FOR": _, ...rest }] of rows.entries())
        await expectFigures(shown.nth(at), level, rate, ...Object.values(rest));
    }
  });
});
