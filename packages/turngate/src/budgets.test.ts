import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { openGate } from "./index.ts";
import { openTestGate } from "./test-gate.ts";

const spend = (inputTokens) => (call) => call.setUsage({ inputTokens });

it("keeps spend through a pruned history and a restart", async () => {
  const dataDir = mkdtempSync(join(tmpdir(), "turngate-budgets-"));
  onTestFinished(() => rmSync(dataDir, { recursive: true, force: true }));
  const settings = { maxHistory: 0, tenants: { a: { budget: { tokens: 100, per: "month" } } } };
  const first = await openGate({ dataDir, settings });
  await first.run({ tenant: "a" }, (turn) => turn.request({ provider: "p" }, spend(100)));
  await expect.poll(async () => (await first.list({ state: "ended" })).turns, { timeout: 20_000 }).toEqual([]);
  await first.close();
  const second = await openGate({ dataDir });
  onTestFinished(() => second.close());
  expect((await second.submit({ tenant: "a" })).waitingOn?.reason).toBe("budget");
});

it("aborts work that has passed its maxTokens, and rejects with the code", async () => {
  const { gate } = await openTestGate();
  onTestFinished(() => gate.close());
  let calls = 0;
  const run = gate.run({ id: "a", maxTokens: 250 }, async (turn) => {
    for (; calls < 10; calls++) await turn.request({ provider: "p" }, spend(100));
  });
  await expect(run).rejects.toMatchObject({ code: "budget_exceeded" });
  expect([calls, await gate.get("a")]).toMatchObject([
    3,
    { outcome: "failed", endReason: { code: "budget_exceeded" } },
  ]);
  await expect(gate.run({ maxTokens: 1 }, spend(2))).rejects.toMatchObject({ code: "budget_exceeded" });
});

it.each([
  [{ per: "day" }, "needs tokens, cost or both"],
  [{ tokens: 1 }, "per"],
  [{ tokens: 1, per: "year" }, "per"],
  [{ cost: 5, per: "day" }, "needs prices"],
])("refuses the budget %j", async (budget, cause) => {
  const { gate } = await openTestGate();
  onTestFinished(() => gate.close());
  for (const owners of ["tenants", "providers"])
    await expect(gate.updateSettings({ [owners]: { a: { budget } } })).rejects.toThrow(cause);
});
