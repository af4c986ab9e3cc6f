import { expect, it, vi } from "vitest";
import type { RunningRequest, WaitingOn } from "./index.ts";
import { begin, deferred, describeBothGates, untilWaiting } from "./testing/harness.ts";

const HOUR_MS = 3_600_000;
const limit = (maxConcurrent: number) => ({ providers: { p: { maxConcurrent } } });

function listener() {
  const heard: (string | null)[] = [];
  return { heard, onWait: (waitingOn: WaitingOn | null) => void heard.push(waitingOn?.message ?? null) };
}

function peakOf(expected: number) {
  const full = deferred();
  const seen = { now: 0, peak: 0 };
  const during = async (trip: () => Promise<unknown>) => {
    seen.peak = Math.max(seen.peak, ++seen.now);
    if (seen.now === expected) full.resolve();
    await full.promise;
    await trip();
    seen.now--;
  };
  return { seen, during };
}

describeBothGates("requests", (open) => {
  it("runs ten children two at a time under a provider limit of two", async () => {
    const gate = await open(limit(2));
    const { seen, during } = peakOf(2);
    await gate.run({ provider: "p" }, (turn) =>
      Promise.all(Array.from({ length: 10 }, () => turn.delegate({ provider: "p" }, () => during(gate.status)))),
    );
    expect(seen.peak).toBe(2);
  });

  it("keeps a batch of four with three branches each within a limit of five", async () => {
    const gate = await open(limit(5));
    const { seen, during } = peakOf(5);
    const results = await gate.batch([1, 2, 3, 4], {}, (_item, turn) =>
      Promise.all([1, 2, 3].map(() => turn.request({ provider: "p" }, () => during(gate.status)))),
    );
    expect([seen.peak, results.map(({ status }) => status)]).toEqual([5, Array(4).fill("fulfilled")]);
  });

  it("lets a turn on a provider of limit one call it, and tells the turn of the waits", async () => {
    const gate = await open(limit(1));
    const { heard, onWait } = listener();
    await gate.run({ provider: "p", onWait }, (turn) => {
      const call = () => turn.request({ provider: "p" }, () => expect.poll(() => heard.length).toBeGreaterThan(1));
      return Promise.all([call(), call()]);
    });
    expect(heard).toEqual([null, expect.stringMatching(/^Waiting for p: 1 of 1 in use\. In the way: request /), null]);
  });

  it("starts a pool's requests again once its debt is cleared", async () => {
    const gate = await open({ pools: { team: { tokensPerMinute: 6000 } } });
    await gate.request({ pools: ["team"] }, (call) => call.setUsage({ inputTokens: Date.now(), outputTokens: 0 }));
    const next = gate.request({ pools: ["team"], estimatedTokens: 1 }, () => "started");
    await untilWaiting(gate, 1);
    await gate.clearPoolDebt("team");
    expect(await next).toBe("started");
  });

  it("pauses a rate-limited provider with no slot held, then probes with one call", async () => {
    const gate = await open();
    const { heard, onWait } = listener();
    const order: string[] = [];
    const first = gate.request({ provider: "p", onWait }, async (call) => {
      if (call.attempt === 1) throw call.retry({ retryAfterMs: 30_000 });
      order.push("probe");
    });
    await expect.poll(() => heard[1]).toMatch(/^p is rate-limiting: retrying in \d+ s$/);
    const rest = Array.from({ length: 20 }, () => gate.request({ provider: "p" }, () => order.push("other")));
    await untilWaiting(gate, 21);
    expect([order, (await gate.status()).running]).toEqual([[], 0]);
    await gate.setCooldown({ provider: "p", durationMs: 1 });
    await Promise.all([first, ...rest]);
    expect([order[0], order.length, heard.at(-1)]).toEqual(["probe", 21, null]);
  });

  it("starts other models while one cools down", async () => {
    const gate = await open(limit(1));
    const cooling = gate.request({ provider: "p", model: "a" }, (call) => {
      if (call.attempt === 1) throw call.retry({ retryAfterMs: HOUR_MS });
      return call.attempt;
    });
    await expect.poll(gate.cooldowns).toMatchObject({ cooldowns: [{ provider: "p", model: "a" }] });
    expect(await gate.request({ provider: "p", model: "b" }, (call) => call.model)).toBe("b");
    expect(await gate.clearCooldown({ provider: "p" })).toEqual({ cooldowns: [] });
    expect(await cooling).toBe(2);
  });

  it("frees the old slot and waits when it falls back to a full provider", async () => {
    const gate = await open({ providers: { p: { maxConcurrent: 1 }, q: { maxConcurrent: 1 } } });
    const occupant = begin(gate, { provider: "q" });
    await occupant.started;
    const { heard, onWait } = listener();
    const moved = gate.request({ provider: "p", onWait }, (call) => {
      if (call.provider === "p") throw call.retry({ provider: "q", model: "m", scope: "turn", retryAfterMs: 0 });
      return [call.provider, call.model, call.attempt];
    });
    await expect
      .poll(() => heard)
      .toContainEqual(expect.stringMatching(/^Waiting for q: 1 of 1 in use\. In the way: /));
    await gate.request({ provider: "p" }, vi.fn());
    await occupant.finish();
    expect(await moved).toEqual(["q", "m", 2]);
  });

  it("starts one of five estimates of 60 under 100 tokens a minute, and settles by real usage", async () => {
    const gate = await open({ providers: { p: { tokensPerMinute: 100 } } });
    const over = deferred();
    const work = (call: RunningRequest) => over.promise.then(() => call.setUsage({ inputTokens: 1, outputTokens: 1 }));
    const calls = Array.from({ length: 5 }, () => gate.request({ provider: "p", estimatedTokens: 60 }, work));
    await untilWaiting(gate, 4);
    expect((await gate.list({ state: "waiting", after: null })).turns[0]?.waitingOn?.message).toBe(
      "Waiting for p: its 100 tokens a minute are spent. Setting: tokensPerMinute",
    );
    over.resolve();
    await Promise.all(calls);
  });

  it.each([1, HOUR_MS])("ends failed with the cause when attempts run out (cooling %i ms)", async (lastMs) => {
    const gate = await open();
    const cause = new Error("429");
    const work = vi.fn((call: RunningRequest) => {
      throw call.retry({ retryAfterMs: call.attempt === 5 ? lastMs : 0, cause });
    });
    await expect(gate.request({ id: "r", provider: "p" }, work)).rejects.toMatchObject({
      code: "attempts_exhausted",
      cause,
    });
    expect([work.mock.calls.length, (await gate.get("r")).outcome]).toEqual([5, "failed"]);
    if (lastMs === HOUR_MS) expect((await gate.cooldowns()).cooldowns).toHaveLength(1);
  });

  it("gives up a backoff when the parent's signal aborts", async () => {
    const gate = await open();
    const controller = new AbortController();
    const { heard, onWait } = listener();
    const done = gate.run({ signal: controller.signal, onWait }, (turn) =>
      turn.request({ id: "r" }, (call) => Promise.reject(call.retry({ retryAfterMs: HOUR_MS }))),
    );
    await expect.poll(() => heard[1]).toMatch(/^Backing off/);
    controller.abort("enough");
    await expect(done).rejects.toBe("enough");
    expect([(await gate.get("r")).outcome, heard.at(-1)]).toEqual(["cancelled", null]);
  });

  it("frees the slot when a retry or a usage is refused", async () => {
    const gate = await open();
    const badScope = gate.request({}, (call) => Promise.reject(call.retry({ scope: "model" })));
    await expect(badScope).rejects.toMatchObject({ field: "scope" });
    const badUsage = gate.request({}, (call) => call.setUsage({ inputTokens: -1 }));
    await expect(badUsage).rejects.toMatchObject({ field: "inputTokens" });
    expect((await gate.list()).turns.map(({ outcome }) => outcome)).toEqual(["failed", "failed"]);
  });

  it("retries a batch's item and a worker's turn, and records their usage", async () => {
    const gate = await open();
    const work = (turn: RunningRequest) => {
      if (turn.attempt === 1) throw turn.retry({ retryAfterMs: 1 });
      turn.setUsage({ outputTokens: 7 });
    };
    await gate.batch(["item"], { spec: (id) => ({ id }) }, (_item, turn) => work(turn));
    await gate.work("w", work);
    await gate.submit({ id: "job", worker: "w" });
    for (const id of ["item", "job"]) {
      const ended = await gate.wait(id, { until: "end" });
      expect(ended).toMatchObject({ outcome: "completed", attempt: 2, usage: { outputTokens: 7 } });
    }
  });
});
