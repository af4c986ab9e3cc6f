// Measures the shape that its arguments name, at their durability, in a process of its own, and sends the figures of both sizes.
import { importBuilt } from "../built-package.mjs";
import { closingAfter } from "../embedded/measure.mjs";
import { scratchFolder, scratchGate } from "../embedded/scratch.mjs";
import { liveBytes, startGauge } from "./gauge.mjs";
import { SHAPES } from "./shapes.mjs";

/** What this size costs is the price of a gate and its threads. Left in, it would flatter every ratio. */
const TINY = 2;

const { openGate } = await importBuilt("turngate");
const [name, durability] = process.argv.slice(2);
const { usual, work, end } = SHAPES[name];

async function gauged(act) {
  const stop = startGauge();
  await act();
  return stop();
}

const measure = (size) =>
  closingAfter(async (keep) => {
    const options = { dataDir: scratchFolder(keep), durability };
    let gate = await openGate(options);
    keep({ close: () => gate?.close() });
    const emptyBytes = liveBytes();
    const working = await gauged(() => work(gate, size));
    const bytes = liveBytes() - emptyBytes;
    await gate.close();
    gate = undefined;
    liveBytes();
    const recovery = await gauged(async () => {
      gate = await openGate(options);
      await gate.status();
    });
    const ending = await gauged(() => end?.(gate));
    const cpuMs = working.cpuMs + recovery.cpuMs + ending.cpuMs;
    return { size, cpuMs, bytes, stallMs: Math.max(working.stallMs, ending.stallMs), recoveryMs: recovery.stallMs };
  });

// Its gate stays open, or a collection would throw away the code that was compiled for it.
const figures = await closingAfter(async (keep) => {
  await work(await scratchGate(keep, durability), 2 * usual);
  const fixedMs = Math.min((await measure(TINY)).cpuMs, (await measure(TINY)).cpuMs);
  return [await measure(usual), await measure(10 * usual)].map((each) => ({ ...each, cpuMs: each.cpuMs - fixedMs }));
});
process.send(figures, () => process.disconnect());
