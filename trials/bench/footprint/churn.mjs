import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { closingAfter } from "../embedded/measure.mjs";
import { scratchFolder } from "../embedded/scratch.mjs";
import { scaled } from "../load.mjs";

const SHAPE = { steps: 10, turnsPerStep: scaled(100_000), threads: 1000, cap: 64, callers: 256 };
const GATE = fileURLToPath(new URL("churning-gate.mjs", import.meta.url));

export const method = `${SHAPE.steps * SHAPE.turnsPerStep} empty turns through an embedded gate, from ${SHAPE.callers} callers under a cap of ${SHAPE.cap},
at durability "process" with the default history. The live heap is read after a forced collection.`;

export const run = () =>
  closingAfter(async (keep) => {
    const options = JSON.stringify({ ...SHAPE, dataDir: scratchFolder(keep) });
    return JSON.parse((await promisify(execFile)(process.execPath, ["--expose-gc", GATE, options])).stdout);
  });
