import { describe, expect, it, onTestFinished } from "vitest";
import { openTestGate } from "./test-gate.ts";

const [MIB, GIB] = [2 ** 20, 2 ** 30];
const INTERVAL_MS = 30_000;
const forEver = () => new Promise(() => {});

describe.each([true, false])("with the guard on: %s", (guard) => {
  /** A host of 16 GiB and 8 cores, with resident agents whose pids are 1 to 6. */
  async function laptop(availableGib, readings = {}) {
    const { gate, host, advance } = await openTestGate({ settings: { paceByHostLoad: true, memory: { guard } } });
    onTestFinished(() => gate.close());
    const agents = Object.fromEntries([1, 2, 3, 4, 5, 6].map((pid) => [pid, { bytes: 300 * MIB, cores: 0 }]));
    const uses = new Map();
    let pids = 100;
    const show = () => {
      const takenBytes = [...uses.values()].reduce((sum, { bytes }) => sum + bytes, 0);
      host.set({
        availableBytes: availableGib * GIB - takenBytes,
        processes: { ...agents, ...Object.fromEntries(uses) },
      });
    };
    host.set({ totalBytes: 16 * GIB, cores: 8, ...readings });
    show();
    await advance(10_000);
    const started = [];
    const scene = { gate, host, advance, started, mostBytes: 0 };
    /** Runs a process of its own, for so long. */
    scene.job = (spec, bytes, cores, ms = Infinity) =>
      gate
        .run(spec, async (turn) => {
          const pid = ++pids;
          started.push(spec.id);
          uses.set(pid, { bytes, cores });
          show();
          await turn.registerProcess(pid);
          await (ms === Infinity ? forEver() : new Promise((end) => ends.push({ leftMs: ms, end })));
          uses.delete(pid);
          show();
        })
        .catch(() => {});
    const ends = [];
    scene.run = async (ms, stepMs = 1000) => {
      await advance(0);
      for (let left = ms; left > 0; left -= stepMs) {
        await advance(stepMs);
        for (const each of ends) if ((each.leftMs -= stepMs) <= 0) each.end();
        await advance(0);
      }
    };
    scene.prompt = async (pid, more = {}) => {
      const id = `prompt-${pid}`;
      void gate.run({ id, threadId: id, pid, priority: "interactive", ...more }, forEver).catch(() => {});
      await advance(0);
      return (await gate.get(id)).state;
    };
    scene.stranger = (bytes, cores) => {
      uses.set(99, { bytes, cores });
      show();
    };
    return scene;
  }

  it.each([
    ["142: with 2.1 GB available", 2.1, {}],
    ["142: under lasting elevated pressure", 4, { pressure: "elevated" }],
    ["143: with 2.5 GB available", 2.5, {}],
    ["144: beside the user's own build", 8, { cpuPercent: 100 }],
  ])("%s, typed prompts start at once", async (_case, availableGib, readings) => {
    const { prompt } = await laptop(availableGib, readings);
    expect([await prompt(1), await prompt(2), await prompt(3)]).toEqual(["running", "running", "running"]);
  });

  it("144: a turn that is paced is told which program is busy, and which setting paces it", async () => {
    const { gate, advance, stranger } = await laptop(8, { cpuPercent: 100 });
    stranger(GIB, 8);
    await gate.submit({ id: "first" });
    await gate.submit({ id: "second" });
    await advance(2000);
    expect((await gate.get("second")).waitingOn.message).toMatch(
      /In the way: process 99 \(8 cores\)\. Setting: pacing\.intervalMs$/,
    );
  });

  it("a turn that does not fit is told which turn takes most", async () => {
    const { gate, job, run } = await laptop(8);
    job({ id: "a", label: "lint", memoryBytes: GIB }, GIB, 0);
    job({ id: "b", label: "the suite", memoryBytes: 4 * GIB }, 4 * GIB, 0);
    await run(2000);
    const { waitingOn } = await gate.submit({ memoryBytes: 4 * GIB });
    expect(waitingOn.message).toMatch(/In the way: the suite \(4 GiB\)\. Setting: memory\.forecast$/);
  });

  it("145: beside an agent that loops on a suite, a typed prompt starts at once and another within an interval", async () => {
    const { job, run, prompt, started } = await laptop(12);
    job({ id: "teacher", profile: "light" }, 100 * MIB, 0.05, 3000);
    await run(4000);
    await prompt(1);
    for (let n = 0; n < 20; n++)
      job({ id: `suite-${n}`, kind: "tool", parentId: "prompt-1", profile: "suite", cpuCores: 6 }, GIB, 6, 20_000);
    await run(45_000);
    expect(await prompt(2)).toBe("running");
    job({ id: "untyped", profile: "light" }, 100 * MIB, 0.05);
    await run(INTERVAL_MS);
    expect(started).toContain("untyped");
  });

  it("a tool that does not fit waits for the user's own build only where the guard would pause it, and not for ever", async () => {
    const { job, run, started, stranger } = await laptop(4, { cpuPercent: 100 });
    stranger(2 * GIB, 8);
    await run(1000);
    job({ id: "build", kind: "tool", memoryBytes: 3 * GIB }, MIB, 1);
    await run(119_000);
    expect(started).toEqual(guard ? [] : ["build"]);
    await run(1000);
    expect(started).toEqual(["build"]);
  });

  it("146: a typed prompt does not wait behind forty tools", async () => {
    const { job, run, prompt, started } = await laptop(8);
    for (let n = 0; n < 40; n++)
      job({ id: `${n}`, kind: "tool", priority: "background", memoryBytes: 3 * GIB }, 3 * GIB, 4);
    await run(2000);
    expect([started.length, await prompt(1)]).toEqual([2, "running"]);
  });

  it("147: one old outlier does not make turns run one at a time", async () => {
    const { job, run, started } = await laptop(9);
    job({ id: "outlier", profile: "agent" }, 9 * GIB, 0, 2000);
    await run(3000);
    for (let n = 0; n < 60; n++) {
      job({ id: `small-${n}`, profile: "agent", startNow: true }, 300 * MIB, 0, 2000);
      await run(3000);
    }
    started.length = 0;
    for (let n = 0; n < 6; n++) job({ id: `${n}`, profile: "agent" }, 300 * MIB, 0);
    await run(0);
    expect(started).toHaveLength(6);
  });

  it("148: a tool that has become far larger is believed after one run", async () => {
    const { job, run, started } = await laptop(8);
    const tool = (id, bytes) => job({ id, kind: "tool", profile: "build" }, bytes, 0.6, 2000);
    for (let n = 0; n < 64; n++) {
      for (const copy of "abcd") tool(`${n}${copy}`, 200 * MIB);
      await run(3000);
    }
    tool("large", 3 * GIB);
    await run(3000);
    started.length = 0;
    for (const id of "abcd") tool(id, 3 * GIB);
    await run(1000);
    expect(started).toEqual(["a", "b"]);
  });

  it("149: a short command does not wait out a long one, nor a large one a small one", async () => {
    const { job, run, started } = await laptop(3);
    for (const id of "ab") {
      job({ id, kind: "tool", profile: "lint" }, 60 * MIB, 1, 400);
      await run(1000, 200);
    }
    job({ id: "test", kind: "tool", profile: "test" }, 34 * MIB, 0.1);
    await run(5000);
    job({ id: "make", kind: "tool", profile: "make" }, GIB, 8);
    await run(2000);
    job({ id: "lint", kind: "tool", profile: "lint" }, 60 * MIB, 1, 400);
    await run(0);
    expect(started).toEqual(["a", "b", "test", "make", "lint"]);
  });

  it("150: at severe pressure typed prompts go ahead one each interval, and other turns do not", async () => {
    const { gate, advance, prompt } = await laptop(4, { pressure: "severe" });
    void gate.run({ id: "other" }, forEver).catch(() => {});
    expect([await prompt(1), await prompt(2)]).toEqual(["waiting", "waiting"]);
    const states = async () => (await gate.list()).turns.map(({ id, state }) => `${id} ${state}`).sort();
    await advance(INTERVAL_MS);
    expect(await states()).toEqual(["other waiting", "prompt-1 running", "prompt-2 waiting"]);
    await advance(INTERVAL_MS);
    expect(await states()).toEqual(["other waiting", "prompt-1 running", "prompt-2 running"]);
  });
});
