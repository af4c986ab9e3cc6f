// Preloaded into a server, so that the benchmark can ask for its CPU time on any platform.
process.on("message", () => process.send(process.cpuUsage()));
process.channel?.unref();
