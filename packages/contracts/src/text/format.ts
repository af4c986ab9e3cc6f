const BYTE_UNITS = ["B", "KiB", "MiB", "GiB", "TiB"];

/** "512 MiB", "1.5 GiB". */
export function formatBytes(bytes: number): string {
  const power = Math.min(BYTE_UNITS.length - 1, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  const value = bytes / 1024 ** power;
  return `${value >= 10 ? Math.round(value) : Math.round(value * 10) / 10} ${BYTE_UNITS[power]}`;
}

/** "12 s", "3 min", "1.5 h". Seconds round up, so that a wait never reads as "0 s". */
export function formatDuration(ms: number): string {
  const seconds = Math.max(1, Math.ceil(ms / 1000));
  if (seconds < 120) return `${seconds} s`;
  if (seconds < 5400) return `${Math.round(seconds / 60)} min`;
  return `${Math.round(seconds / 360) / 10} h`;
}

/** A time that was measured: "240 ms", and from a second on as `formatDuration`. */
export function formatSpan(ms: number): string {
  return ms < 1000 ? `${Math.max(0, Math.round(ms))} ms` : formatDuration(ms);
}

/** "0.25 cores", "1 core". */
export function formatCores(cores: number): string {
  const rounded = Number(cores.toFixed(cores < 1 ? 2 : 1));
  return `${rounded} ${rounded === 1 ? "core" : "cores"}`;
}

/** In the currency of the operator's prices, whichever that is. A small cost keeps two digits. */
export function formatCost(cost: number): string {
  return cost === 0 || cost >= 0.1 ? cost.toFixed(2) : cost.toFixed(Math.min(20, 1 - Math.floor(Math.log10(cost))));
}

/** For the report. It is finer than `formatDuration`, whose whole seconds would hide the gap between two levels. */
export function formatTime(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  return ms < 60_000 ? `${Math.round(ms / 100) / 10} s` : formatDuration(ms);
}

/** Three digits, or all that come before the point. */
export function formatRate(value: number): string {
  return String(value >= 100 ? Math.round(value) : Number(value.toPrecision(3)));
}
