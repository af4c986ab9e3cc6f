import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TurnPage } from "@turngate/contracts";
import { expect } from "vitest";
import { CLI } from "../../../../tooling/layout.mjs";
import { test } from "../testing/browser.ts";

test("the demo opens on each part of the page, and its turns last long enough to press", async ({
  browser,
  onTestFinished,
}) => {
  const dir = mkdtempSync(join(tmpdir(), "turngate-web-"));
  const demo = spawn(process.execPath, [CLI, "demo", "--no-open"], { env: { HOME: dir, TMPDIR: dir } });
  onTestFinished(async () => {
    if (demo.kill()) await once(demo, "exit");
    rmSync(dir, { recursive: true, force: true });
  });
  const [banner] = await once(demo.stdout, "data");
  const page = await browser.newPage({ viewport: { width: 1280, height: 2400 } });
  await page.goto(/http:\S+/.exec(String(banner))?.[0] ?? "");

  // One tenant has an interactive turn in line, and so nearly all of the next starts.
  for (const text of ["Holds background turns", "Cooling down", "98% share", "npm test", "make check"]) {
    await page.getByText(text).first().waitFor();
  }
  await page.getByRole("table", { name: "Memory forecast" }).waitFor();
  // By keyboard, since the page ignores a click just after the demo's rows have moved.
  await page.getByRole("button", { name: /^Remove.*Into French/ }).press("Enter");

  const { turns } = await page.evaluate(async (): Promise<TurnPage> => {
    const headers = { authorization: `Bearer ${sessionStorage.getItem("turngate.token")}` };
    return (await fetch("/v1/turns", { headers })).json();
  });
  expect(new Set(turns.map(({ priority }) => priority)).size).toBe(3);
  const opening = turns.filter(({ threadId }) => threadId === "nightly");
  expect(opening.map(({ endReason }) => endReason?.code ?? "none").sort()).toEqual([
    "error",
    "none",
    "removed",
    "run_timeout",
    "wait_timeout",
  ]);
  const brief = turns.filter(
    ({ startedAt, endedAt }) => startedAt && endedAt && Date.parse(endedAt) - Date.parse(startedAt) < 5000,
  );
  expect(brief.filter((turn) => !opening.includes(turn))).toEqual([]);
  await expect.poll(() => page.getByTestId("label").filter({ hasText: "Into French" }).count()).toBe(0);
});
