import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { runGuest } from "./guest.mjs";
import { buildImage, fetchKernel, missingPackages } from "./image.mjs";
import { publish } from "./report.mjs";
import { WORKLOADS } from "./workloads.mjs";

const GUESTS_AT_ONCE = 2;

function refuse(message) {
  console.error(message);
  process.exit(2);
}

const names = Object.keys(WORKLOADS);
const asked = process.argv.length > 2 ? [...new Set(process.argv.slice(2))] : names;
const unknown = asked.find((name) => !names.includes(name));
if (unknown !== undefined) refuse(`There is no workload ${JSON.stringify(unknown)}. Choose from: ${names.join(", ")}.`);
if (process.platform !== "linux" || process.arch !== "x64") refuse("The lab needs Debian on x86-64.");
const missing = missingPackages();
if (missing.length > 0) refuse(`The lab needs these Debian packages: apt-get install ${missing.join(" ")}`);

const scratch = mkdtempSync(join(tmpdir(), "turngate-lab-"));
const stop = new AbortController();
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => stop.abort());
try {
  const guest = { kernel: fetchKernel(), image: await buildImage(scratch), signal: stop.signal };
  // The last workloads are the longest, so they go first.
  const queue = [...asked];
  const results = [];
  const runQueue = async () => {
    for (let workload = queue.pop(); workload !== undefined; workload = queue.pop()) {
      const onRecord = (record) => console.error(`${workload}: ${JSON.stringify(record)}`);
      results.push(await runGuest({ ...guest, workload, onRecord }));
    }
  };
  await Promise.all(Array.from({ length: GUESTS_AT_ONCE }, runQueue));
  process.exitCode = publish(results) ? 0 : 1;
} catch (error) {
  console.error(stop.signal.aborted ? "Stopped." : error.message);
  process.exitCode = 2;
} finally {
  stop.abort();
  rmSync(scratch, { recursive: true });
}
