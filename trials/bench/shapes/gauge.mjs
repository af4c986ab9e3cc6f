const TICK_MS = 2;

function cpuMs() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/**
 * Begins to measure this process, and gives a function that ends it. A stall counts for no more than the CPU time
 * that passed in it, so that other load on the machine does not show as one.
 */
export function startGauge() {
  const fromMs = cpuMs();
  let last = { atMs: performance.now(), cpuMs: fromMs };
  let stallMs = 0;
  const tick = () => {
    const now = { atMs: performance.now(), cpuMs: cpuMs() };
    stallMs = Math.max(stallMs, Math.min(now.atMs - last.atMs, now.cpuMs - last.cpuMs));
    last = now;
  };
  const timer = setInterval(tick, TICK_MS).unref();
  return () => {
    clearInterval(timer);
    tick();
    return { cpuMs: last.cpuMs - fromMs, stallMs };
  };
}

/** With buffers, which lie outside the heap. The second collection waits for those that the first let go. */
export function liveBytes() {
  globalThis.gc();
  globalThis.gc();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}
