import { expect, it } from "vitest";
import { currentTurn, openGate } from "./index.ts";
import { openTestGate } from "./test-gate.ts";
import { closing, deferred, describeBothGates, tempDir } from "./testing/harness.ts";

const whose = ({ tenant, priority }: { tenant: string | null; priority: string }) => `${tenant} ${priority}`;

describeBothGates("the current turn", (open) => {
  it("lends its tenant, priority and quota slot to a request, and its tenant to a tool", async () => {
    const gate = await open({ providers: { p: { maxConcurrent: 1 } } });
    const seen = await gate.run({ provider: "p", tenant: "acme", priority: "interactive" }, async (turn) => {
      const request = await gate.request({ provider: "p" }, whose);
      expect(currentTurn()).toBe(turn);
      return [request, await gate.tool({}, whose), await gate.run({}, whose)];
    });
    expect(seen).toEqual(["acme interactive", "acme interactive", "null normal"]);
    expect(currentTurn()).toBeUndefined();
  });

  it("is named when only its slot keeps a run of its own waiting", async () => {
    const gate = await open({ maxRunningTurns: 1 });
    const message = deferred<string | undefined>();
    const { inner } = await gate.run({}, async () => {
      const inner = gate.run({ onWait: (waitingOn) => message.resolve(waitingOn?.message) }, () => "outlived");
      expect(await message.promise).toContain("turn.delegate");
      return { inner };
    });
    expect(await inner).toBe("outlived");
  });

  it("does not reach a worker that it starts, or work that goes on after it", async () => {
    const gate = await open();
    const [over, failed] = [deferred(), deferred<unknown>()];
    const { later } = await gate.run({ tenant: "acme" }, async () => {
      const handler = async () => Promise.reject(await gate.request({}, whose));
      await gate.work("w", handler, { onError: (thrown) => failed.resolve([thrown, currentTurn()]) });
      await gate.submit({ worker: "w", tenant: "other" });
      expect(await failed.promise).toEqual(["other normal", undefined]);
      return { later: over.promise.then(async () => [currentTurn(), await gate.request({}, whose)]) };
    });
    over.resolve();
    expect(await later).toEqual([undefined, "null normal"]);
  });

  it("charges its requests' tokens to its tenant, and still counts against it", async () => {
    const gate = await open({ tenants: { acme: { tokensPerMinute: 1000, maxConcurrent: 1 } } });
    await gate.run({ tenant: "acme" }, async (turn) => {
      await turn.request({}, (call) => call.setUsage({ inputTokens: 4000, outputTokens: 500 }));
      expect((await gate.submit({ tenant: "acme" })).waitingOn?.reason).toBe("tenant_limit");
      const waited = deferred<string | undefined>();
      const request = gate.request(
        { id: "next", estimatedTokens: 1, onWait: (on) => waited.resolve(on?.reason) },
        whose,
      );
      expect(await waited.promise).toBe("tenant_limit");
      await Promise.all([expect(request).rejects.toMatchObject({ code: "cancelled" }), gate.cancel("next")]);
    });
  });
});

it("is a caller on its own gate only, even from inside another's turn", async () => {
  const [{ gate: a }, { gate: b }] = [await openTestGate(), await openTestGate()];
  await b.submit({ id: "same", tenant: "stranger" });
  const seen = await a.run({ id: "same", tenant: "acme" }, () =>
    b.request({}, async (call) => [whose(call), await a.request({}, whose)]),
  );
  expect(seen).toEqual(["null normal", "acme normal"]);
});

it("does not reach the embedded service that it wakes", async () => {
  const seen: unknown[] = [];
  const gate = await closing(openGate({ dataDir: tempDir(), log: () => seen.push(currentTurn()) }));
  await gate.run({}, () => gate.updateSettings({ maxRunningTurns: 2 }));
  expect(new Set(seen)).toEqual(new Set([undefined]));
});
