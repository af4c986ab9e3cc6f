// Preloaded into a server, so that a benchmark can ask what only the process itself can tell.
const ANSWERS = {
  cpu: () => process.cpuUsage(),
  heap() {
    globalThis.gc();
    return process.memoryUsage().heapUsed;
  },
};
process.on("message", (question) => process.send(ANSWERS[question]()));
process.channel?.unref();
