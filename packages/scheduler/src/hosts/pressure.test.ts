import { SIGNAL_LABELS } from "@turngate/contracts";
import { describe, expect, it } from "vitest";
import { Story } from "../testing/story.ts";

const GIB = 2 ** 30;
const paced = () => new Story({ paceByHostLoad: true });

describe("pacing", () => {
  it("starts nothing at severe pressure, even on an idle host, and everything once it is calm", () => {
    const s = paced().sample({ memoryFull: 50 }).submit("a b").advance(3_600_000);
    expect(s.waiting).toEqual({ a: "host_load", b: "host_load" });
    expect(s.sample({ memoryFull: 0 }).running).toBe("a b");
  });

  it.each([{ memorySome: 10 }, { cpu: 85 }])("starts one turn an interval at %o", (readings) => {
    const s = paced().sample(readings).submit("a b c");
    expect(s.advance(29_999).running).toBe("a");
    expect(s.advance(1).running).toBe("a b");
    expect(s.advance(30_000).running).toBe("a b c");
  });

  it("calls the CPU busy from 85% until it is below 75%", () => {
    const s = paced();
    const busy = [84.9, 85, 75, 74.9, 84.9].map((cpu) => s.sample({ cpu }).host.cpuBusy);
    expect(busy).toEqual([false, true, true, false, false]);
    s.sample({ cpu: 90 }).submit("a b c");
    expect(s.message("b")).toContain("the CPU is busy");
    expect(s.sample({ cpu: 10 }).running).toBe("a b c");
  });

  it("counts from the last start, though the host was calm then and that turn has ended", () => {
    const s = paced().submit("a").finish("a").advance(10_000).sample({ cpu: 100 }).submit("b");
    expect(s.advance(19_999).running).toBe("");
    expect(s.advance(1).running).toBe("b");
  });

  it("does not count a request as a start", () => {
    const s = paced().sample({ cpu: 100 }).submit("a b").advance(20_000).submit("r", { kind: "request" });
    expect(s.advance(10_000).running).toBe("a b r");
  });

  it("remembers the last start across a restart", () => {
    const s = paced().sample({ cpu: 100 }).submit("a b").advance(10_000).restart();
    expect(s.advance(19_999).running).toBe("a");
    expect(s.advance(1).running).toBe("a b");
  });

  it("saves up no starts while nothing waits", () => {
    expect(paced().sample({ cpu: 100 }).advance(600_000).submit("a b").running).toBe("a");
  });

  it("follows a new interval, new thresholds and being switched off at once", () => {
    const s = paced()
      .sample({ ioFull: 10 })
      .submit("a b c d")
      .configure({ pacing: { intervalMs: 1000 } });
    expect(s.advance(1000).running).toBe("a b");
    s.configure({ pacing: { ioFull: { severe: { enter: 10, stay: 5 } } } });
    expect(s.advance(60_000).running).toBe("a b");
    expect(s.configure({ paceByHostLoad: false }).running).toBe("a b c d");
  });
});

describe("severe I/O pressure", () => {
  it("paces an idle host, so that a stuck signal stops nothing for good", () => {
    const s = paced().sample({ ioFull: 91 }).submit("a b c");
    expect([29_999, 1, 60_000].map((ms) => s.advance(ms).running)).toEqual(["", "a", "a"]);
    expect(s.finish("a").running).toBe("b");
  });

  it("paces a busy host too once it has lasted ten minutes", () => {
    const s = paced().submit("a").sample({ ioFull: 91 }).submit("b c");
    expect([599_999, 1, 30_000].map((ms) => s.advance(ms).running)).toEqual(["a", "a b", "a b c"]);
  });

  it("does not excuse severe memory pressure beside it", () => {
    const s = paced().sample({ ioFull: 91, memoryFull: 50 }).submit("a").advance(3_600_000);
    expect(s.running).toBe("");
    expect(s.sample({ ioFull: 91, memoryFull: 0 }).running).toBe("a");
  });
});

describe("levels", () => {
  // Readings: just short of entering, entering, the last that stays, the first that leaves.
  it.each([
    ["memorySome", "elevated", "calm", [9.99, 10, 4, 3.99]],
    ["memoryFull", "elevated", "calm", [1.99, 2, 0.5, 0.49]],
    ["memoryFull", "severe", "elevated", [9.99, 10, 4, 3.99]],
    ["cgroupMemoryFull", "elevated", "calm", [4.99, 5, 2, 1.99]],
    ["cgroupMemoryFull", "severe", "elevated", [19.99, 20, 8, 7.99]],
    ["ioFull", "elevated", "calm", [9.99, 10, 4, 3.99]],
    ["ioFull", "severe", "elevated", [29.99, 30, 12, 11.99]],
    ["macosLevel", "elevated", "calm", [1, 2, 2, 1]],
    ["macosLevel", "severe", "elevated", [2, 4, 4, 2]],
    ["availableMemory", "elevated", "calm", [10, 9.99, 14.99, 15]],
    ["availableMemory", "severe", "elevated", [4, 3.99, 7.99, 8]],
  ] as const)("%s enters, stays at and leaves %s", (name, level, below, [short, enter, stay, leave]) => {
    const s = paced().submit("a");
    const levelAt = (value: number) => s.sample({ [name]: value }).host.pressure;
    expect([levelAt(short), levelAt(enter), levelAt(stay)]).toEqual([below, level, level]);
    expect(s.submit("b").message("b")).toContain(SIGNAL_LABELS[name]);
    expect(s.advance(30_000).running).toBe(level === "severe" ? "a" : "a b");
    expect([levelAt(leave), levelAt(short)]).toEqual([below, below]);
    expect(s.running).toBe("a b");
  });

  it("never makes a partial memory stall severe", () => {
    expect(paced().sample({ memorySome: 100 }).host.pressure).toBe("elevated");
  });

  it("holds turns for I/O while memory is calm, and says so", () => {
    const s = paced().sample({ memorySome: 0, memoryFull: 0, ioFull: 45 }).submit("a");
    expect(s.message("a")).toBe("Waiting for the host to recover: I/O pressure is severe. Setting: pacing.ioFull");
  });

  it("holds turns for the cgroup while the host is calm", () => {
    const s = paced().sample({ memorySome: 0, memoryFull: 0, ioFull: 0, cgroupMemoryFull: 25 }).submit("a");
    expect(s.message("a")).toBe(
      "Waiting for the host to recover: cgroup memory pressure is severe. Setting: pacing.cgroupMemoryFull",
    );
  });

  it("names the worst signal", () => {
    const s = paced().submit("a").sample({ memoryFull: 10, ioFull: 29, cpu: 100 }).submit("b");
    expect(s.message("b")).toContain("memory pressure (full) is severe");
    expect(s.sample({ memoryFull: 0, ioFull: 29, cpu: 100 }).message("b")).toContain("I/O pressure is elevated");
  });

  it("starts turns on a healthy Mac with almost no free pages", () => {
    const s = paced().sample(
      { macosLevel: 1, availableMemory: 0.5 },
      { totalBytes: 16 * GIB, availableBytes: 8 * GIB },
    );
    expect(s.submit("a b").running).toBe("a b");
    expect(s.host.pressure).toBe("calm");
  });

  it("goes by available memory only while no memory stall can be read", () => {
    const s = paced().sample({ memorySome: 0, availableMemory: 1 });
    expect(s.host.pressure).toBe("calm");
    for (let i = 0; i < 6; i++) s.sample({ memorySome: null, availableMemory: 1 });
    expect(s.host.pressure).toBe("severe");
  });
});

describe("unreadable samples", () => {
  const miss = (s: Story, times: number) => {
    for (let i = 0; i < times; i++) s.sample({ memoryFull: 0, ioFull: null, cpu: null });
    return s;
  };

  it("keep the last level five times, and then show as unknown and hold no turn", () => {
    const s = miss(paced().sample({ memoryFull: 0, ioFull: 50, cpu: 100 }).submit("a b"), 5);
    expect(s.host).toMatchObject({ pressure: "severe", cpuBusy: true, running: 0 });
    expect(miss(s, 1).host).toMatchObject({ pressure: "unknown", cpuBusy: false, running: 2 });
    expect(s.host.signals).toContainEqual({ name: "ioFull", value: null, level: "unknown" });
  });

  it("count only in a row", () => {
    const s = miss(paced().sample({ ioFull: 50 }), 5).sample({ ioFull: 50 });
    expect(miss(s, 5).host.pressure).toBe("severe");
  });

  it("are never shown as calm, nor is a host with no sensor", () => {
    expect(paced().host.pressure).toBe("unknown");
    expect(paced().sample({}).submit("a b").host).toMatchObject({ pressure: "unknown", running: 2 });
    expect(miss(paced(), 1).host.pressure).toBe("unknown");
  });

  it("hide no signal that can be read, and are forgotten once the sensor is back", () => {
    const s = miss(paced(), 6);
    expect(s.sample({ memoryFull: 3, ioFull: null }).host.pressure).toBe("elevated");
    expect(s.sample({ memoryFull: 0, ioFull: 0 }).host.pressure).toBe("calm");
  });
});
