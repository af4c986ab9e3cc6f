// Preloaded into a server, so that a benchmark can ask what only the process itself can tell.
import { watch } from "node:fs";
import { liveBytes, startGauge } from "./shapes/gauge.mjs";

let stopGauge;
// A start is gauged from when the server takes its data directory, since its code has been loaded by then.
if (process.env.GAUGE_FROM_START) {
  const watcher = watch(process.argv[process.argv.indexOf("--data-dir") + 1], () => {
    watcher.close();
    stopGauge ??= startGauge();
  }).unref();
}
const ANSWERS = {
  cpu: () => process.cpuUsage(),
  heap() {
    globalThis.gc();
    return process.memoryUsage().heapUsed;
  },
  liveBytes,
  startGauge() {
    stopGauge = startGauge();
    return true;
  },
  stopGauge: () => stopGauge(),
};
process.on("message", (question) => process.send(ANSWERS[question]()));
process.channel?.unref();
