import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";

const field = (path, name) => Number(new RegExp(`^${name}:\\s+(\\d+)`, "m").exec(readFileSync(path, "utf8"))[1]);

/** Decimal megabytes. */
export const megabytes = (bytes) => Number((bytes / 1e6).toFixed(1));

export const residentBytes = (pid) => field(`/proc/${pid}/status`, "VmRSS") * 1024;

export const peakResidentBytes = (pid) => field(`/proc/${pid}/status`, "VmHWM") * 1024;

/** The database and its log. */
export const storeFiles = (dataDir) => ["turngate.db", "turngate.db-wal"].map((name) => statSync(join(dataDir, name)));
