import { setTimeout as sleep } from "node:timers/promises";
import { scaled, waitingLine } from "../load.mjs";
import { megabytes, residentBytes, storeFiles } from "../process-size.mjs";
import { withServer } from "../server.mjs";

const WAITING = 1000;
const WINDOWS = 3;
const WINDOW_MS = scaled(7000);

export const method = `a server with pacing on and ${WAITING} waiting, left alone for ${WINDOWS} windows of ${WINDOW_MS} ms.
No collection is forced.`;

async function watch(server) {
  const cpuBeforeMs = await server.cpuMs();
  const filesBefore = storeFiles(server.dataDir);
  await sleep(WINDOW_MS);
  return {
    "RSS MB": megabytes(residentBytes(server.pid)),
    "% of a core": Number(((((await server.cpuMs()) - cpuBeforeMs) / WINDOW_MS) * 100).toFixed(2)),
    "store files written": storeFiles(server.dataDir).filter((file, at) => file.mtimeMs !== filesBefore[at].mtimeMs)
      .length,
  };
}

export const run = () =>
  withServer(["--pace"], async (server) => {
    const rows = [{ moment: "started, empty", "RSS MB": megabytes(residentBytes(server.pid)) }];
    const line = await waitingLine(server);
    await line.growTo(WAITING);
    server.disconnect();
    for (let count = 1; count <= WINDOWS; count++) {
      rows.push({ moment: `idle, to ${(count * WINDOW_MS) / 1000} s`, ...(await watch(server)) });
    }
    await line.check();
    return rows;
  });
