import { describe, expect, it } from "vitest";
import { BOUNDS, DEFAULT_SETTINGS } from "../index.ts";
import { applySettingsPatch } from "./index.ts";

describe("applySettingsPatch", () => {
  it("stores only what was chosen, and null restores a default", () => {
    const first = applySettingsPatch(undefined, { maxRunningTurns: 2, pacing: { intervalMs: 5 } });
    expect(first.overrides).toEqual({ maxRunningTurns: 2, pacing: { intervalMs: 5 } });
    expect(first.settings.pacing).toEqual({ ...DEFAULT_SETTINGS.pacing, intervalMs: 5 });
    expect(applySettingsPatch(first.overrides, { maxRunningTurns: null, pacing: null })).toEqual({
      overrides: {},
      settings: DEFAULT_SETTINGS,
    });
  });

  it("accepts the settings that it returned", () => {
    const { overrides, settings } = applySettingsPatch(
      {},
      {
        hosts: { big: { maxRunningTurns: 8, pacing: { memorySome: { severe: { enter: 50, stay: 40 } } } } },
        providers: { constructor: { upstream: "http://127.0.0.1:11434/v1", models: { "a/b": { burstMs: 10 } } } },
        pools: { "browser:*": { maxConcurrent: 4 } },
      },
    );
    expect(applySettingsPatch(overrides, settings).settings).toEqual(settings);
  });

  it.each([
    [{ maxRunning: null }, "maxRunning"],
    [{ providers: { a: { models: { b: { nope: null } } } } }, "providers.a.models.b.nope"],
    [{ maxRunningTurns: 0 }, "maxRunningTurns"],
    [{ maxRunningTurns: 1025 }, "maxRunningTurns"],
    [{ pacing: 3 }, "pacing"],
    [{ pacing: { cpuBusy: { enter: 50 } } }, "pacing.cpuBusy.stay"],
    [{ pacing: { availableMemory: { elevated: { stay: 5 } } } }, "pacing.availableMemory.elevated.stay"],
    [{ pacing: { memorySome: { severe: { enter: 50 } } } }, "pacing.memorySome.severe.stay"],
    [{ hosts: { a: { pacing: { ioFull: { severe: { enter: 1 } } } } } }, "hosts.a.pacing.ioFull.severe.stay"],
    [{ hosts: { a: { pacing: { memorySome: { severe: { stay: 1 } } } } } }, "hosts.a.pacing.memorySome.severe.enter"],
    [{ hosts: { a: { paused: true } } }, "hosts.a.paused"],
    [{ providers: { a: { upstream: "ftp://a" } } }, "providers.a.upstream"],
    [{ providers: { a: { upstream: "http://a/?" } } }, "providers.a.upstream"],
    [{ pools: { "": {} } }, "pools"],
    [JSON.parse('{"pools":{"__proto__":{}}}'), "pools.__proto__"],
  ])("refuses %j", (patch, field) => {
    expect(() => applySettingsPatch({}, patch)).toThrow(expect.objectContaining({ code: "invalid_request", field }));
  });

  it("refuses credentials in an upstream without repeating them", () => {
    expect(() => applySettingsPatch({}, { providers: { a: { upstream: "http://me:hunter2@a" } } })).toThrow(
      /without credentials, query or fragment$/,
    );
  });

  it("bounds the entries that patches add up to", () => {
    const pools = Object.fromEntries(Array.from({ length: BOUNDS.namedSettings }, (_, index) => [`p${index}`, {}]));
    const { overrides } = applySettingsPatch({}, { pools });
    expect(() => applySettingsPatch(overrides, { pools: { more: {} } })).toThrow(/pools may have at most 10000/);
  });
});

it.for(["http://http://host", "HTTPS://https:/host", "http://https//host", "https://a.examplehttps://a.example"])(
  "refuses the upstream %s, but opens and fixes settings that hold it",
  (upstream) => {
    const held = { providers: { mock: { upstream } } };
    expect(() => applySettingsPatch({}, held)).toThrow("providers.mock.upstream must have one scheme");
    expect(applySettingsPatch(held, { paused: true }).settings).toMatchObject(held);
    const fixed = { providers: { mock: { upstream: "http://http:8080/via/https://host" } } };
    expect(applySettingsPatch(held, fixed).settings).toMatchObject(fixed);
  },
);

it("changes one part of a budget or an adaptive limit that the defaults gave, and stores it whole", () => {
  const budget = { tokens: 250, per: "day" };
  const maxConcurrent = { min: 1, max: 4 };
  const defaults = {
    tenants: { acme: { weight: 4, budget } },
    providers: { p: { models: { m: { maxConcurrent } } } },
    pools: { budget: { maxConcurrent, burstMs: 1000 } },
  };
  const wider = { maxConcurrent: { max: 9 } };
  const patch = {
    tenants: { acme: { budget: { tokens: 1000 } } },
    providers: { p: { models: { m: wider } } },
    pools: { budget: wider },
  };
  const { overrides, settings } = applySettingsPatch({}, patch, defaults);
  expect(overrides).toEqual({
    tenants: { acme: { budget: { tokens: 1000, per: "day" } } },
    providers: { p: { models: { m: { maxConcurrent: { min: 1, max: 9 } } } } },
    pools: { budget: { maxConcurrent: { min: 1, max: 9 } } },
  });
  expect(settings.tenants.acme).toEqual({ weight: 4, budget: { tokens: 1000, per: "day" } });
  expect(applySettingsPatch(overrides, { tenants: { acme: { budget: null } } }, defaults).settings.tenants).toEqual(
    defaults.tenants,
  );
});
