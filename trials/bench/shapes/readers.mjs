import { once } from "node:events";
import { repeat, scaled, waitingLine } from "../load.mjs";
import { withServer } from "../server.mjs";

const USUAL = 10;
export const WAITING = scaled(20_000);
const TURNS = scaled(200);

/** Resolves once the reader has been told of a turn on this thread. */
function hears(reader, threadId) {
  const { length } = threadId;
  let tail = "";
  return new Promise((resolve, reject) => {
    reader.on("error", reject).on("data", (chunk) => {
      if (chunk.includes(threadId) || (tail + chunk.toString("latin1", 0, length)).includes(threadId)) resolve();
      tail = (tail + chunk.toString("latin1", Math.max(0, chunk.length - length))).slice(-length);
    });
  });
}

/** Half the readers never read. The rest take their snapshots and follow some turns. */
async function measure(server, size) {
  const emptyBytes = await server.ask("liveBytes");
  await server.ask("startGauge");
  const readers = await Promise.all(Array.from({ length: size }, server.openEvents));
  const last = `last-of-${size}`;
  const heard = Promise.all(readers.slice(size / 2).map((reader) => hears(reader, last)));
  await Promise.all([heard, repeat(TURNS, 16, (n) => server.runTurn(n === TURNS - 1 ? last : `n${n}`))]);
  const figures = await server.ask("stopGauge");
  const bytes = (await server.ask("liveBytes")) - emptyBytes;
  await Promise.all(readers.map((reader) => once(reader.destroy(), "close").catch(() => {})));
  await server.call("GET", "/v1/status");
  return { size, bytes, ...figures };
}

export const measureReaders = () =>
  withServer(["--durability", "process"], async (server) => {
    await (await waitingLine(server)).growTo(WAITING);
    await measure(server, 2);
    return [await measure(server, USUAL), await measure(server, 10 * USUAL)];
  });
