import { describe, expect, test } from "vitest";
import { PATIENCE, start } from "../testing/scripts.ts";
import type { ProcessTable } from "./process-table.ts";
import { openProcesses, processTableOf } from "./processes.ts";

describe.each([
  ["this platform's table", processTableOf(process.platform)],
  ["the table from ps", processTableOf("freebsd")],
])("%s", { timeout: 30_000 }, (_, table) => {
  const processes = openProcesses(table);
  const identify = async (pid: number) => (await processes.identify(pid)) ?? expect.unreachable();

  test("kills a tree only when the start time matches", async () => {
    const tree = start("sh -c 'sleep 60 & echo $!; wait' & wait");
    await expect.poll(() => tree.printed.length, PATIENCE).toBe(1);
    const root = await identify(tree.pid);
    expect(await processes.killTree({ ...root, startTime: "earlier" })).toBe(0);
    expect(await processes.isAlive(root)).toBe(true);
    expect(await processes.killTree(root)).toBe(3);
    await tree.allEnded;
    expect(await processes.isAlive(root)).toBe(false);
  });

  test("kills a child forked just after the first listing", async () => {
    const tree = start("read go; sleep 60 & echo $!; wait");
    const racing: ProcessTable = {
      ...table,
      async list() {
        const entries = await table.list();
        if (tree.printed.length === 0) tree.child.stdin.write("go\n");
        await expect.poll(() => tree.printed.length, PATIENCE).toBe(1);
        return entries;
      },
    };
    expect(await openProcesses(racing).killTree(await identify(tree.pid))).toBe(2);
    await tree.allEnded;
  });

  test("a zombie does not live", async () => {
    const tree = start("sleep 60 & echo $!; exec sleep 61");
    await expect.poll(() => tree.printed.length, PATIENCE).toBe(1);
    const child = await identify(tree.printed[0] as number);
    expect(await processes.killTree(child)).toBe(1);
    await expect.poll(() => processes.isAlive(child), PATIENCE).toBe(false);
  });

  test("spares a process that the table shows as an ancestor", async () => {
    const tree = start("exec sleep 60");
    const adopted: ProcessTable = {
      ...table,
      list: async () =>
        (await table.list())
          .filter(({ pid }) => pid === tree.pid || pid === process.pid)
          .map((entry) => ({ ...entry, parentPid: entry.pid === process.pid ? tree.pid : 0 }))
          // Should the guard fail, nothing but the test's own child may be signalled.
          .map((entry) => (entry.pid === process.pid ? { ...entry, state: "dead" as const } : entry)),
    };
    const ancestor = await identify(tree.pid);
    expect(await openProcesses(adopted).killTree(ancestor)).toBe(0);
    expect(await processes.isAlive(ancestor)).toBe(true);
  });

  test("measures a grandchild toward its nearest root, and shares out a root given twice", async () => {
    const hold =
      "globalThis.held = Buffer.alloc(100e6, 1); console.log(String(process.pid)); setTimeout(() => {}, 6e4)";
    const tree = start(`("${process.execPath}" -e '${hold}' & wait) & wait`);
    await expect.poll(() => tree.printed.length, PATIENCE).toBe(1);
    const root = await identify(tree.pid);
    const holder = await identify(tree.printed[0] as number);
    const megabytes = async (...roots: (typeof root)[]) =>
      (await processes.measure({ measure: roots.map((at, index) => [`turn ${index}`, at]) })).trees?.map(
        ([, bytes]) => bytes / 1e6,
      );
    const between = (low: number, high: number) => expect.toSatisfy((size) => size > low && size < high);
    expect(await megabytes(root, { ...holder, startTime: "earlier" })).toEqual([between(100, 200)]);
    expect(await megabytes(root, holder)).toEqual([between(0, 20), between(100, 200)]);
    expect(await megabytes(root, root)).toEqual([between(50, 100), between(50, 100)]);
    await processes.killTree(root);
    await tree.allEnded;
    expect(await megabytes(root)).toEqual([]);
  });

  test("numbers that are no pid identify nothing", async () => {
    for (const pid of [0, -1, 1.5, Number.NaN, 2 ** 40]) expect(await processes.identify(pid)).toBeNull();
  });
});
