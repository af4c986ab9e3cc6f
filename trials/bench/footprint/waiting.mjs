import { scaled, waitingLine } from "../load.mjs";
import { megabytes, residentBytes } from "../process-size.mjs";
import { withServer } from "../server.mjs";

const LENGTHS = [0, scaled(10_000), scaled(100_000)];

export const method = `tickets are submitted over HTTP, then the server is killed and started again. Resident sizes are read at
once, and the live heap after a forced collection. A figure for each turn is the growth over the empty server.`;

export const run = () =>
  withServer([], async (server) => {
    const line = await waitingLine(server);
    const readings = [];
    for (const waiting of LENGTHS) {
      await line.growTo(waiting);
      const filled = residentBytes(server.pid);
      await server.crashAndRestart();
      const recovered = residentBytes(server.pid);
      await line.check();
      readings.push({ waiting, startMs: server.startMs, filled, recovered, heap: await server.liveHeapBytes() });
    }
    return readings.map((reading) => {
      const each = (name) => reading.waiting && Math.round((reading[name] - readings[0][name]) / reading.waiting);
      return {
        waiting: reading.waiting,
        "RSS MB, filled": megabytes(reading.filled),
        "B/turn, filled": each("filled"),
        "restart ms": Math.round(reading.startMs),
        "RSS MB, recovered": megabytes(reading.recovered),
        "B/turn, recovered": each("recovered"),
        "B/turn, live heap": each("heap"),
      };
    });
  });
