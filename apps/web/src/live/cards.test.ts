import { execFile } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect } from "vitest";
import { CLI } from "../../../../tooling/layout.mjs";
import { expectNoAxeViolations, test } from "../testing/browser.ts";

test("shows how to begin, then the agents' wiring, tenants' shares and subscription windows", async ({
  server,
  open,
}) => {
  // The server's home is its scratch folder.
  for (const folder of [".claude", ".gemini"]) mkdirSync(join(server.dir, folder));
  writeFileSync(join(server.dir, ".gemini", "settings.json"), "{ broken");
  const page = await open();
  for (const command of ["turngate setup", "turngate demo"]) await page.getByText(command, { exact: true }).waitFor();
  const item = (card: string, text: string) =>
    expect.poll(() =>
      page.getByRole("region", { name: card }).getByRole("listitem").filter({ hasText: text }).textContent(),
    );
  await item("Agents", "claude").toContain('Not set upIts prompts are not gated. Run "turngate setup claude".');
  await item("Agents", "gemini").toContain("Broken");
  await promisify(execFile)(process.execPath, [CLI, "setup", "claude", "--data-dir", server.dataDir], {
    env: { HOME: server.dir },
  });
  await page.getByRole("button", { name: "Check again" }).press("Enter");
  await item("Agents", "claude").toBe("claudeWired");

  const long = "long".repeat(40);
  await server.api("PATCH", "/v1/settings", {
    maxRunningTurns: 1,
    paceByHostLoad: false,
    tenants: { "<b>acme</b>": { weight: 3, maxConcurrent: 2 }, [long]: { paused: true } },
    providers: { plan: { backgroundUntilPercent: 80 } },
  });
  const submit = (spec: object) => server.api("POST", "/v1/turns", { leaseMs: 600_000, ...spec });
  for (const tenant of ["<b>acme</b>", "<b>acme</b>", "beta", long]) await submit({ tenant });
  await item("Tenants", "<b>acme</b>").toBe("<b>acme</b>1 of 2 running · 1 waitingWeight 375% share");
  await item("Tenants", "beta").toContain("25% share");
  await item("Tenants", long).toMatch(/Paused.*Weight 1$/);

  const report = (window: object) =>
    server.api("POST", "/v1/windows/plan", {
      account: "<i>me</i>",
      windows: [{ name: "five_hour", resetsInMs: 7_200_000, ...window }],
    });
  await report({ usedPercent: 85 });
  await submit({ provider: "plan", priority: "background" });
  const windows = "Subscription windows";
  await item(windows, "<i>me</i>").toMatch(/five hour85% used · resets in about [12] ?h.*Holds background turns/);
  await page.getByRole("region", { name: windows }).getByText("1 held").waitFor();
  await report({ spent: true });
  await item(windows, "<i>me</i>").toMatch(/Spent.*Holds turns/);
  await expectNoAxeViolations(page);

  const client = await open({ role: "client", theme: "dark", viewport: { width: 375, height: 800 } });
  await client.getByRole("region", { name: windows }).waitFor();
  await expectNoAxeViolations(client);
  expect(await client.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(375);
  expect(await client.getByRole("region", { name: "Agents" }).count()).toBe(0);
  const headers = { authorization: `Bearer ${server.token("client")}` };
  expect((await fetch(`${server.url}/v1/agents`, { headers })).status).toBe(403);
});

test("an open page follows subscription windows as they come, fill and reset", async ({ server, open }) => {
  const page = await open();
  // Only once the snapshot is drawn can nothing but an event bring the windows.
  await page.getByText("Connected", { exact: true }).waitFor();
  const accounts = page.getByRole("region", { name: "Subscription windows" }).getByRole("listitem");
  const shown = () => expect.poll(async () => (await accounts.allTextContents()).map((text) => text.split(" · ")[0]));
  const report = (account: string, usedPercent: number, resetsInMs = 7_200_000) =>
    server.api("POST", "/v1/windows/plan", { account, windows: [{ name: "five_hour", usedPercent, resetsInMs }] });

  await report("home", 10);
  await shown().toEqual(["plan homefive hour10% used"]);
  await report("home", 60);
  await report("work", 5);
  await shown().toEqual(["plan homefive hour60% used", "plan workfive hour5% used"]);
  await report("home", 60, 500);
  await shown().toEqual(["plan workfive hour5% used"]);
});
