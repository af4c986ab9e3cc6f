import { once } from "node:events";
import { describe, expect, it, onTestFinished } from "vitest";
import { openTestGate } from "./test-gate.ts";

const MIB = 2 ** 20;
const forEver = () => new Promise(() => {});

/** A host of 8 GiB, on which the guard pauses below 512 MiB. A paused process does not grow, and a killed one is gone. */
async function guarded(roomMib, memory = {}) {
  const { gate, host, advance } = await openTestGate({ settings: { memory: { guard: true, ...memory } } });
  onTestFinished(() => gate.close());
  const processes = {};
  const scene = {
    gate,
    host,
    processes,
    leastMib: Infinity,
    everPaused: new Set(),
    /** A process grows by `mibPerS` up to `peakMib`. With `forS`, it ends after so long at its peak. */
    spawn(pid, mib, more = {}) {
      processes[pid] = { mib, peakMib: Infinity, mibPerS: 0, ...more };
    },
    async agent(pid, mib = 100) {
      scene.spawn(pid, mib);
      void gate.run({ id: `turn-${pid}`, threadId: `t${pid}`, pid }, forEver).catch(() => {});
      await scene.run(1);
    },
    async run(seconds) {
      for (let tenth = 0; tenth < seconds * 10; tenth++) {
        const { paused, killed } = host.signalled();
        for (const [key, process] of Object.entries(processes)) {
          if (paused.includes(Number(key))) scene.everPaused.add(Number(key));
          else if (process.mib < process.peakMib)
            process.mib = Math.min(process.peakMib, process.mib + process.mibPerS / 10);
          else process.forS -= 0.1;
          if (killed.includes(Number(key)) || process.forS <= 0) delete processes[key];
        }
        const availableMib = Object.values(processes).reduce((left, { mib }) => left - mib, roomMib);
        scene.leastMib = Math.min(scene.leastMib, availableMib);
        const uses = Object.entries(processes).map(([pid, { mib, parent, cores = parent ? 1 : 0 }]) => [
          pid,
          { bytes: mib * MIB, cores, parent },
        ]);
        host.set({ totalBytes: 8192 * MIB, availableBytes: availableMib * MIB, processes: Object.fromEntries(uses) });
        await advance(100);
      }
    },
    guard: async () => (await gate.status()).hosts[0].guard,
  };
  await scene.run(1);
  return scene;
}

describe("a command that grows without end", () => {
  it.each([20, 200, 1500])("141: at %i MiB a second is paused and then ended, and its agent lives", async (mibPerS) => {
    const scene = await guarded(1900);
    await scene.agent(1);
    scene.spawn(2, 0, { parent: 1, mibPerS });
    await scene.run(1900 / mibPerS + 15);
    expect(scene.host.signalled()).toEqual({ paused: [], killed: [2] });
    expect([...scene.everPaused]).toEqual([2]);
    expect(scene.leastMib).toBeGreaterThan(0);
    expect((await scene.guard()).acts[0].message).toMatch(
      /^Ended process 2 at 1\.\d GiB, with \d+ MiB left.*cannot fit/,
    );
    expect((await scene.gate.get("turn-1")).state).toBe("running");
  });

  it("is left alone while the guard is off", async () => {
    const scene = await guarded(1900, { guard: false });
    await scene.agent(1);
    scene.spawn(2, 0, { parent: 1, mibPerS: 200 });
    await scene.run(20);
    expect([scene.everPaused.size, scene.host.signalled().killed]).toEqual([0, []]);
  });

  it("ends its tool with out_of_memory, and teaches its size", async () => {
    const scene = await guarded(1900);
    scene.spawn(2, 0, { mibPerS: 200 });
    const work = (turn) => turn.registerProcess(2).then(() => once(turn.signal, "abort"));
    void scene.gate.run({ id: "build", kind: "tool", profile: "build" }, work).catch(() => {});
    await scene.run(8.5);
    expect((await scene.gate.get("build")).paused).toBe(true);
    await scene.run(10);
    expect((await scene.gate.get("build")).endReason.code).toBe("out_of_memory");
    await scene.gate.submit({ id: "again", kind: "tool", profile: "build" });
    expect((await scene.gate.status()).hosts[0].promises[0].memory.expected).toBeGreaterThan(1600 * MIB);
  });
});

it("two peaks that fit only one after the other both finish, the older first", async () => {
  const scene = await guarded(3200);
  await scene.agent(1);
  await scene.agent(3);
  scene.spawn(2, 0, { parent: 1, mibPerS: 200, peakMib: 2000, forS: 10 });
  await scene.run(1);
  scene.spawn(4, 0, { parent: 3, mibPerS: 200, peakMib: 2000, forS: 10 });
  await scene.run(12);
  expect(scene.host.signalled().paused).toContain(4);
  await scene.run(40);
  expect([Object.keys(scene.processes), scene.host.signalled()]).toEqual([["1", "3"], { paused: [], killed: [] }]);
  expect(scene.leastMib).toBeGreaterThan(128);
});

it("a command that fits only in the last of the room finishes", async () => {
  const scene = await guarded(2100);
  await scene.agent(1);
  scene.spawn(2, 0, { parent: 1, mibPerS: 200, peakMib: 1800, forS: 3 });
  await scene.run(25);
  expect([scene.processes[2], [...scene.everPaused], scene.host.signalled().killed]).toEqual([undefined, [2], []]);
});

it("nothing new starts while a command is paused, but a typed prompt does", async () => {
  const scene = await guarded(1900);
  await scene.agent(1);
  scene.spawn(2, 0, { parent: 1, mibPerS: 200 });
  await scene.run(8);
  const waiting = await scene.gate.submit({ id: "later" });
  expect(waiting.waitingOn.message).toMatch(/process 2 is paused at 1\.\d GiB\. Setting: memory\.guard$/);
  expect((await scene.gate.submit({ priority: "interactive" })).state).toBe("running");
  await scene.run(10);
  expect((await scene.gate.get("later")).state).toBe("running");
});

describe("when another program takes the memory", () => {
  it("a small command is not ended, goes on in time, and the program is named", async () => {
    const scene = await guarded(3000, { maxPauseMs: 20_000 });
    await scene.agent(1);
    scene.spawn(2, 0, { parent: 1, mibPerS: 10, peakMib: 200 });
    scene.spawn(9, 0, { mibPerS: 300, peakMib: 2750 });
    await scene.run(12);
    expect([scene.host.signalled().paused, (await scene.guard()).culprit.name]).toEqual([[2], "process 9"]);
    await scene.run(25);
    expect([scene.host.signalled(), [...scene.everPaused]]).toEqual([{ paused: [], killed: [] }, [2]]);
  });

  it("a large command is ended at the very end, although it does not grow", async () => {
    const scene = await guarded(3000);
    await scene.agent(1);
    scene.spawn(2, 2000, { parent: 1 });
    await scene.run(10);
    scene.spawn(9, 0, { mibPerS: 50, peakMib: 1200 });
    await scene.run(30);
    expect([scene.host.signalled().killed, scene.leastMib > 0]).toEqual([[2], true]);
  });

  it("a paused command waits for a build that began before it", async () => {
    const scene = await guarded(3000);
    scene.spawn(9, 1500, { cores: 4, peakMib: 1500, forS: 40 });
    await scene.agent(1);
    scene.spawn(2, 0, { parent: 1, mibPerS: 200, peakMib: 2000, forS: 2 });
    await scene.run(55);
    expect([scene.processes[2], [...scene.everPaused], scene.host.signalled().killed]).toEqual([undefined, [2], []]);
  });

  it("a paused command waits for it, and is ended after memory.maxPauseMs", async () => {
    const scene = await guarded(3000, { maxPauseMs: 30_000 });
    await scene.agent(1);
    scene.spawn(2, 0, { parent: 1, mibPerS: 100 });
    scene.spawn(9, 0, { mibPerS: 200, peakMib: 1200 });
    await scene.run(40);
    expect(scene.host.signalled()).toEqual({ paused: [2], killed: [] });
    await scene.run(12);
    expect((await scene.guard()).acts[0].message).toMatch(/^Ended process 2 .* as long as a command may be paused$/);
  });
});

it.each([
  [500, [1]],
  [4000, []],
])("a runaway agent is never paused, and beside a program of %i MiB the killed are %j", async (otherMib, killed) => {
  const scene = await guarded(2000 + otherMib);
  scene.spawn(9, otherMib);
  await scene.agent(1);
  Object.assign(scene.processes[1], { mibPerS: 100, peakMib: 1990 });
  await scene.run(17);
  expect((await scene.guard()).culprit.bytes).toBeGreaterThan(1500 * MIB);
  await scene.run(10);
  expect([scene.everPaused.size, scene.host.signalled().killed]).toEqual([0, killed]);
});

it("a paused command goes on when the guard is turned off", async () => {
  const scene = await guarded(1900);
  await scene.agent(1);
  scene.spawn(2, 0, { parent: 1, mibPerS: 200, peakMib: 1700 });
  await scene.run(8);
  expect(scene.host.signalled().paused).toEqual([2]);
  await scene.gate.updateSettings({ memory: { guard: false } });
  await scene.run(2);
  expect(scene.host.signalled()).toEqual({ paused: [], killed: [] });
});
