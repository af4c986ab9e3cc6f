import { availableParallelism } from "node:os";
import { expect, onTestFinished, test, vi } from "vitest";
import { openMacosMemory, parseVmStat } from "./macos.ts";
import { openPortableSensors } from "./portable.ts";
import { macosTable } from "./processes/portable-tables.ts";
import { VM_STAT } from "./testing/samples.ts";

test("a healthy Mac with almost no free pages has room, and a failed probe is not calm", {
  timeout: 30_000,
}, async () => {
  let level: number | undefined = 1;
  const run = async (file: string) => {
    if (level === undefined) throw new Error("No such program");
    return file.endsWith("sysctl") ? `kern.memorystatus_vm_pressure_level: ${level}\n` : VM_STAT;
  };
  const sensors = await openPortableSensors("darwin", run, 32 * 2 ** 30);
  const healthy = await sensors.sample();
  expect(healthy.readings.macosLevel).toBe(1);
  expect((healthy.memory?.availableBytes ?? 0) / 2 ** 30).toBeCloseTo(16.4, 1);
  expect(healthy.cores).toBe(availableParallelism());
  level = 4;
  expect((await sensors.sample()).readings.macosLevel).toBe(4);
  level = undefined;
  expect(await sensors.sample()).toMatchObject({ readings: { macosLevel: null, availableMemory: null }, memory: null });
});

test("other systems get memory and CPU load from systeminformation", { timeout: 30_000 }, async () => {
  const { readings, memory } = await (await openPortableSensors("freebsd")).sample();
  expect(readings).toStrictEqual({ availableMemory: expect.any(Number), cpu: expect.any(Number) });
  expect(memory?.totalBytes).toBeGreaterThan(0);
});

test("on a Mac a process's size includes its compressed pages", async () => {
  const table = macosTable(async (file) =>
    file.endsWith("top")
      ? "Processes: 2 total\n\nPID    MEM\n12     200M+\n13     1024K\n"
      : ["12 1 12 Ss 102400", "13 12 12 S 4096"]
          .map((line) => `${line} 1:02.50 ?? Fri Dec  4 08:00:00 2026 /a/b c\n`)
          .join(""),
  );
  const entries = await table.list();
  expect(entries[0]).toMatchObject({ name: "b c", cpuMs: 62_500, sessionId: 12, startTime: "Fri Dec 4 08:00:00 2026" });
  await expect.poll(() => table.sizes(entries)).toEqual([200 * 2 ** 20, 4 * 2 ** 20]);
});

const GIB = 2 ** 30;

/** A Mac of 16 GiB whose file cache is down to what macOS keeps. The sizes are in GiB. */
function macWith(compressor: number, ratio = 2.7): string {
  const uncompressed = 14 - compressor;
  const sizes = {
    "Pages free": 0.06,
    "Pages purgeable": 0.1,
    "File-backed pages": uncompressed / 7,
    "Anonymous pages": (uncompressed * 6) / 7 - 0.06,
    "Pages stored in compressor": compressor * ratio,
    "Pages occupied by compressor": compressor,
  };
  return Object.entries(sizes).reduce(
    (text, [label, gib]) => text.replace(new RegExp(`(?<=${label}: +)\\d+`), String(Math.round((gib * GIB) / 16384))),
    VM_STAT,
  );
}

test("case 151: a Mac's room counts what can be compressed, and runs out as the compressor fills", () => {
  const room = (text: string, level = 1) => (parseVmStat(text, 16 * GIB, level)?.availableBytes ?? Number.NaN) / GIB;
  const rooms = [1, 3, 5, 7, 8, 8.4].map((compressor) => room(macWith(compressor)));
  expect(rooms).toEqual(rooms.toSorted((a, b) => b - a));
  expect(rooms[1]).toBeGreaterThan(5);
  // A Mac may stay at the warning level, which begins here.
  expect(rooms[3]).toBeGreaterThan(2);
  expect(rooms[5]).toBeLessThan(0.25);
  expect(room(macWith(3, 1))).toBeLessThan(0.25);
  expect(room(macWith(3), 4)).toBeLessThan(0.25);
});

test("case 152: programs that are late or cannot start keep the level, for five minutes", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"] });
  onTestFinished(() => void vi.useRealTimers());
  let [level, delayMs, started] = [4, 0, 0];
  let fault: object | undefined;
  const mac = openMacosMemory(async (file) => {
    started++;
    const text = file.endsWith("sysctl") ? `kern.memorystatus_vm_pressure_level: ${level}\n` : VM_STAT;
    await new Promise((resolve) => setTimeout(resolve, delayMs));
    return fault ? Promise.reject(fault) : text;
  }, 32 * GIB);
  const read = async () => (await Promise.all([mac.read(), vi.advanceTimersByTimeAsync(1000)]))[0];
  const critical = await read();
  expect(critical.level).toBe(4);

  [level, delayMs, started] = [2, 20_500, 0];
  for (let second = 0; second < 20; second++) expect(await read()).toEqual(critical);
  expect(started).toBe(2);
  await vi.advanceTimersByTimeAsync(1000);
  delayMs = 0;
  for (fault of [{ killed: true }, { code: "ENOMEM" }, { code: "EAGAIN" }]) expect((await read()).level).toBe(2);
  await vi.advanceTimersByTimeAsync(5 * 60_000);
  expect(await read()).toEqual({ level: null, memory: null });
});
