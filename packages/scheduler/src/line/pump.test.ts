import type { SettingsPatch, StoredSpec } from "@turngate/contracts";
import { describe, expect, it, vi } from "vitest";
import { Lanes } from "../state/lanes.ts";
import { Story } from "../testing/story.ts";

const one = { maxConcurrent: 1 };

describe("while nothing changes", () => {
  it.each([{ ioFull: 0 }, { ioFull: 50 }])("a minute of waiting at %o costs no pass and no write", (readings) => {
    const memory = { totalBytes: 2 ** 34, availableBytes: 2 ** 33 };
    const s = new Story({ maxRunningTurns: 1, paceByHostLoad: true }).submit("a b").sample(readings, memory);
    const before = [s.scheduler.passes, s.commits];
    for (let second = 0; second < 60; second++) {
      expect(s.advance(1000).sample(readings, memory).waiting).toEqual({ b: "capacity" });
    }
    expect([s.scheduler.passes, s.commits]).toEqual(before);
    expect(s.scheduler.nextDeadlineMs).toBe(Infinity);
  });

  it("a paced turn costs one pass, at its deadline", () => {
    const s = new Story({ paceByHostLoad: true }).sample({ cpu: 100 }).submit("a b");
    const { passes } = s.scheduler;
    expect(s.advance(60_000).running).toBe("a b");
    expect(s.scheduler.passes).toBe(passes + 1);
  });
});

describe("no decision scans the queue", () => {
  const ROUNDS = 20;

  /** How often the turns' fields are read over some rounds of finish, submit, view, cancel and sample. */
  function readsWith(waiting: number, settings: SettingsPatch, specOf: (n: number) => StoredSpec) {
    const s = new Story(settings);
    s.batch(() => {
      for (let n = 0; n <= waiting; n++) s.submit(`t${n}`, specOf(n));
    });
    let reads = 0;
    for (const turn of s.scheduler.turns.values()) {
      for (const field of ["age", "progress", "quotas"] as const) {
        let value: unknown = turn[field];
        const get = () => {
          reads++;
          return value;
        };
        const set = (next: unknown) => {
          value = next;
        };
        Object.defineProperty(turn, field, { get, set });
      }
    }
    for (let round = 0; round < ROUNDS; round++) {
      s.finish(`t${round}`).submit(`new${round}`, specOf(round)).turn(`new${round}`);
      s.do("cancel", `t${waiting / 2 + round}`).sample({ ioFull: 0 });
    }
    expect(s.starts).toEqual(Array.from({ length: ROUNDS + 1 }, (_, n) => `t${n}`));
    return reads;
  }

  const pooled = (n: number) => ({ provider: "p", pools: [`tenant:${n % 10_000}`] });

  it.each<[string, SettingsPatch, (n: number) => StoredSpec]>([
    ["one full provider", { providers: { p: one } }, () => ({ provider: "p" })],
    ["10,000 pools behind a full provider", { providers: { p: one }, pools: { "tenant:*": one } }, pooled],
    ["10,000 tenants behind a full host", { maxRunningTurns: 1 }, (n) => ({ tenant: `t${n % 10_000}` })],
    ["10,000 pools behind a full host", { maxRunningTurns: 1, pools: { "tenant:*": one } }, pooled],
  ])("on %s", { timeout: 120_000 }, (_name, settings, specOf) => {
    const few = readsWith(100, settings, specOf);
    expect(few).toBeGreaterThan(0);
    // Two hundred times the queue: searching it takes a few more comparisons, and a scan far more.
    expect(readsWith(20_000, settings, specOf)).toBeLessThan(few * 5);
  });

  it("when a provider and the host take turns at refusing thousands of pools", () => {
    const lanesMovedWith = (pools: number) => {
      const s = new Story({ maxRunningTurns: 1, providers: { p: one } });
      s.submit("call0", { kind: "request", provider: "p" }).submit("host0", { startNow: true });
      s.batch(() => {
        for (let n = 0; n < pools; n++) s.submit(`t${n}`, pooled(n));
      });
      const park = vi.spyOn(Lanes.prototype, "park");
      for (let round = 0; round < ROUNDS; round++) {
        // In the first round each lane is looked at once, and steps out of the provider's line.
        if (round === 1) park.mockClear();
        s.finish(`call${round}`).submit(`call${round + 1}`, { kind: "request", provider: "p" });
        s.finish(`host${round}`).submit(`host${round + 1}`, { startNow: true });
      }
      const moved = park.mock.calls.length;
      park.mockRestore();
      return moved;
    };
    expect(lanesMovedWith(2000)).toBe(lanesMovedWith(100));
  });
});
