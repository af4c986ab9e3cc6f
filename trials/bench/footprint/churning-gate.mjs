// An embedded gate in a process of its own, so that other benchmarks leave nothing in its memory.
import { importBuilt } from "../built-package.mjs";
import { repeat } from "../load.mjs";
import { megabytes, residentBytes, storeFiles } from "../process-size.mjs";

const { dataDir, steps, turnsPerStep, threads, cap, callers } = JSON.parse(process.argv[2]);
const { openGate } = await importBuilt("turngate");
const gate = await openGate({ dataDir, durability: "process", settings: { maxRunningTurns: cap } });
const startedAt = performance.now();
const rows = [];
for (let step = 1; step <= steps; step++) {
  // Thread names are never reused after a step, so whatever is kept for an old thread would show.
  await repeat(turnsPerStep, callers, (index) => gate.run({ threadId: `${step}-${index % threads}` }, async () => {}));
  const resident = residentBytes(process.pid);
  globalThis.gc();
  const [database, log] = storeFiles(dataDir);
  rows.push({
    turns: step * turnsPerStep,
    seconds: Math.round((performance.now() - startedAt) / 1000),
    "RSS MB": megabytes(resident),
    "live heap MB": megabytes(process.memoryUsage().heapUsed),
    "database MB": megabytes(database.size),
    "log MB": megabytes(log.size),
  });
}
await gate.close();
console.log(JSON.stringify(rows));
