import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { callFor } from "../embedded/measure.mjs";
import { repeat, scaled, waitingLine } from "../load.mjs";
import { megabytes, peakResidentBytes, residentBytes } from "../process-size.mjs";
import { withServer } from "../server.mjs";

const WAITS = scaled(5000);
const READERS = 100;
const CALLERS = 64;
const STAGES = 3;
const STAGE_MS = scaled(4000);
const SETTLE_MS = scaled(1000);

export const method = `${WAITS} open waits and ${READERS} event readers, one of which never reads, while ${CALLERS} callers
run empty turns for ${STAGES} stages of ${STAGE_MS} ms. The live heap is read after a forced collection.`;

async function waitForEnd(server, id) {
  let turn;
  do turn = await server.call("POST", `/v1/turns/${id}/wait`, { timeoutMs: 60_000 });
  while (turn.state === "waiting");
}

async function measure(server) {
  const rows = [];
  let turns = 0;
  let bytesRead = 0;
  const note = async (moment) =>
    rows.push({
      moment,
      turns,
      "MB a reader": megabytes(bytesRead / (READERS - 1)),
      "RSS MB": megabytes(residentBytes(server.pid)),
      "peak RSS MB": megabytes(peakResidentBytes(server.pid)),
      "live heap MB": megabytes(await server.liveHeapBytes()),
    });
  await note("before");

  const line = await waitingLine(server);
  await line.growTo(WAITS);
  const waits = [];
  for (const id of line.ids) {
    waits.push(waitForEnd(server, id));
    // Connecting all at once would overflow the listen backlog.
    if (waits.length % 100 === 0) await server.call("GET", "/healthz");
  }
  const waited = Promise.all(waits);
  // A failed wait is reported where this is awaited, so that the server is still closed.
  waited.catch(() => {});
  await sleep(SETTLE_MS);
  await note("waits open");

  const readers = [await server.openEvents()];
  while (readers.length < READERS) {
    const reader = await server.openEvents();
    readers.push(reader.on("data", (chunk) => (bytesRead += chunk.length)));
    await once(reader, "data");
  }
  await note("readers open");

  for (let stage = 1; stage <= STAGES; stage++) {
    turns += (await callFor(STAGE_MS, CALLERS, server.runTurn)).turns;
    await note(`churn ${stage}`);
  }
  await line.check();
  if (readers.slice(1).some((reader) => reader.destroyed)) throw new Error("A reader that kept up was dropped.");

  for (const reader of readers) reader.destroy();
  await repeat(WAITS, CALLERS, (index) => server.call("POST", `/v1/turns/${line.ids[index]}/cancel`, {}));
  await waited;
  server.disconnect();
  await sleep(SETTLE_MS);
  await note("all closed");
  return rows;
}

export const run = () => withServer([], measure);
