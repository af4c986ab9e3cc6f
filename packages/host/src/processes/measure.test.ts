import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { HostOrders } from "@turngate/contracts";
import { describe, expect, test } from "vitest";
import { PATIENCE, start } from "../testing/scripts.ts";
import type { ProcessEntry } from "./process-table.ts";
import { openProcesses, processTableOf } from "./processes.ts";
import { SharedPages } from "./shared-pages.ts";

const MIB = 2 ** 20;
const HOLD = `perl -e '$|=1; $held = "x"; $held x= 60 * 2**20; print "$$\\n"; sleep 60'`;
/** Uses this much CPU time, however busy the machine is. */
const burn = (seconds: number) => `perl -e '1 until (times)[0] + (times)[1] >= ${seconds}'`;
const DAEMON = `perl -MPOSIX -e '$|=1; setsid; print "$$\\n"; exec @ARGV'`;

function open(platform = process.platform) {
  const processes = openProcesses(processTableOf(platform));
  const mib = async (...turns: HostOrders["measure"]) =>
    Object.fromEntries(
      (await processes.measure({ measure: turns })).trees?.map(([id, bytes]) => [id, bytes / MIB]) ?? [],
    );
  return { ...processes, measure: (measure) => processes.measure({ measure }), mib };
}

describe.each([process.platform, "freebsd" as const])("the table of %s", { timeout: 30_000 }, (platform) => {
  test("an orphan stays its turn's: it is measured, holds the slot, and is killed after the root has died", async () => {
    const { measure, mib, killTree, isAlive } = open(platform);
    const script = start(`${HOLD} & read _`, { detached: false, platform });
    const [root, orphan] = [await script.processAt(0), await script.processAt(1)];
    await measure([["a", root]]);
    script.go();
    await once(script.child, "exit");
    expect((await mib(["a", root])).a).toBeGreaterThan(60);
    expect((await measure([["a", root]])).gone).toEqual([]);
    expect(await killTree(root)).toBe(1);
    await expect.poll(() => isAlive(orphan), PATIENCE).toBe(false);
    expect((await measure([["a", root]])).gone).toEqual([root]);
  });

  test("a daemon holds no slot, is named once its turn has finished, and no longer once it ends", async () => {
    const { measure, killTree } = open(platform);
    const script = start(`${DAEMON} sleep 60 & read _`, { platform });
    const [root, daemon] = [await script.processAt(0), await script.processAt(1)];
    await measure([["a", root]]);
    script.go();
    await once(script.child, "exit");
    expect(await measure([["a", root]])).toMatchObject({ gone: [root], leftovers: [] });
    const leftovers = async () => (await measure([])).leftovers;
    await expect.poll(leftovers).toEqual([
      {
        turnId: "a",
        pid: daemon.pid,
        startTime: daemon.startTime,
        name: "sleep",
        bytes: expect.any(Number),
        ageMs: expect.any(Number),
      },
    ]);
    await killTree(daemon);
    await expect.poll(leftovers).toEqual([]);
  });

  test("a signal spares a daemon but not a child in a session of its own, and a kill spares neither", async () => {
    const { follow, killTree, isAlive } = open(platform);
    const script = start(`(${DAEMON} sleep 60 & read _); ${DAEMON} sleep 60 & wait`, { platform });
    const [root, daemon] = [await script.processAt(0), await script.processAt(1)];
    const tree = follow(root, "a");
    expect(await tree.isGone()).toBe(false);
    script.go();
    const child = await script.processAt(2);
    expect(await tree.signal("SIGTERM")).toBe(2);
    await expect.poll(tree.isGone, PATIENCE).toBe(true);
    expect([await isAlive(child), await isAlive(daemon)]).toEqual([false, true]);
    expect(await killTree(root)).toBe(1);
    await script.allEnded;
  });

  test("a daemon under which another turn runs belongs to none", async () => {
    const { measure, mib, killTree, isAlive } = open(platform);
    const script = start(`(${DAEMON} sh -c "$(cat <<'E'\n${HOLD} & wait\nE\n)" & read _); echo $$; read _`, {
      platform,
    });
    const [root, server, guest] = [await script.processAt(0), await script.processAt(1), await script.processAt(2)];
    await measure([["a", root]]);
    script.go();
    await script.processAt(3);
    expect((await mib(["a", root])).a).toBeGreaterThan(60);
    const both = await mib(["a", root], ["b", guest]);
    expect([both.a < 20, both.b > 60]).toEqual([true, true]);
    expect(await killTree(root)).toBe(1);
    expect([await isAlive(server), await isAlive(guest)]).toEqual([true, true]);
    expect((await measure([["b", guest]])).leftovers).toEqual([]);
  });

  test("a process that was there before its turn is no leftover", async () => {
    const { measure, identify } = open(platform);
    await measure([["a", (await identify(process.pid)) ?? expect.unreachable()]]);
    expect((await measure([])).leftovers).toEqual([]);
  });
});

describe.runIf(process.platform === "linux")("on Linux", { timeout: 30_000 }, () => {
  test("an orphan that was never seen is found by its environment, but a daemon is not", async () => {
    const { killTree, isAlive } = open();
    const stranger = start("exec sleep 60", { detached: false, turnId: "b" });
    const script = start(`(sleep 60 & echo $!); (${DAEMON} sleep 60 &); read _`, { detached: false, turnId: "a" });
    const [root, orphan, daemon] = [await script.processAt(0), await script.processAt(1), await script.processAt(2)];
    await expect
      .poll(async () => (await processTableOf("linux").list()).some((at) => at.parentPid === root.pid))
      .toBe(false);
    expect(await killTree(root, undefined, "a")).toBe(2);
    await expect.poll(() => isAlive(orphan), PATIENCE).toBe(false);
    expect([await isAlive(daemon), await isAlive(await stranger.processAt(0))]).toEqual([true, true]);
  });

  test("pages that twelve forks share count once", async () => {
    const forks = `perl -e '$|=1; $held = "x"; $held x= 60 * 2**20; fork or sleep 60, exit for 1..12; print "$$\\n"; sleep 60'`;
    const script = start(forks);
    await script.processAt(1);
    const { a } = await open().mib(["a", await script.processAt(0)]);
    expect(a).toBeGreaterThan(55);
    expect(a).toBeLessThan(100);
  });

  test("CPU time counts once, whether or not a child was seen before it ended", async () => {
    const { measure } = open();
    const script = start(`read _; ${burn(0.3)}; echo $$; read _; (${burn(0.3)}; echo $$; read _); echo $$; read _`);
    const root = await script.processAt(0);
    let lastMs = 0;
    async function usedSeconds(step?: number) {
      if (step !== undefined) await (script.go(), script.processAt(step));
      // A mean spans at least half a second.
      await sleep(520);
      const atMs = performance.now();
      const cores = (await measure([["a", root]])).trees?.[0]?.[2] ?? Number.NaN;
      const spanMs = atMs - lastMs;
      lastMs = atMs;
      return (cores * spanMs) / 1000;
    }
    await usedSeconds();
    expect(await usedSeconds(1)).toBeCloseTo(0.31, 1);
    expect(await usedSeconds(2)).toBeCloseTo(0.31, 1);
    expect(await usedSeconds(3)).toBeCloseTo(0, 1);
  });

  test("a busy process reads as at most a core, at first and in samples that come at once", async () => {
    const { measure } = open();
    const script = start(`${burn(0.3)}; echo $$; ${burn(20)}`);
    await script.processAt(1);
    for (let count = 0; count < 10; count++) {
      const cores = (await measure([["a", await script.processAt(0)]])).trees?.[0]?.[2];
      expect(cores).toSatisfy((value: number) => value > 0.02 && value < 1.2);
    }
  });
});

test("proportional sizes are read only for processes that can share, and only so many at a time", async () => {
  const read: number[] = [];
  let nowMs = 0;
  const pages = new SharedPages(
    async (pid) => (read.push(pid), "Pss_Anon: 1024 kB\n"),
    () => nowMs,
  );
  const entries = [1, 2, 3, 4, 5, 6, 7].map(
    (pid) => ({ pid, startTime: "", parentPid: 2, isFork: pid > 2 }) as ProcessEntry,
  );
  const residents = entries.map(() => ({ bytes: 2048 * MIB, hasSharedMemory: false }));
  expect(await pages.countOnce(entries, residents)).toEqual([2048 * MIB, MIB, MIB, 0, 0, 0, 0]);
  nowMs += 1000;
  await pages.countOnce(entries, residents);
  expect(read).toEqual([2, 3, 4]);
});
