import { defaultDataDir } from "@turngate/gate";
import { defineCommand, UsageError } from "../arguments.ts";
import { hasMovedToFleet } from "../fleet-mark.ts";
import { print, say } from "../terminal/output.ts";
import { plain } from "../terminal/text.ts";

export const command = defineCommand(
  {
    name: "backup",
    usage: ["FILE [--data-dir DIR] [--force]"],
    description: `Copies the SQLite store of a live or stopped server into one checked file. If FILE is a directory, the copy is
turngate.db in it. To restore, put the copy in a new data directory as turngate.db, and serve that.`,
    flags: {
      "data-dir": { value: "DIR", help: "The store to copy (default: TURNGATE_DATA_DIR, or your state directory)" },
      force: { help: "Replace FILE if it exists" },
    },
    operands: "any",
  },
  async (flags, [to, ...extra]) => {
    if (!to || extra.length > 0) throw new UsageError('Name one file to write: "turngate backup FILE".');
    // A host that has moved to a fleet still has its old SQLite file, and a copy of that would mislead.
    if (process.env.TURNGATE_STORE && flags["data-dir"] === undefined) {
      throw new UsageError(
        "TURNGATE_STORE names a fleet: use pg_dump --schema turngate, or name a SQLite store with --data-dir.",
      );
    }
    if (process.env.TURNGATE_URL && !(flags["data-dir"] ?? process.env.TURNGATE_DATA_DIR)) {
      throw new UsageError(
        "A backup is read from a data directory, and not through TURNGATE_URL: name that server's with --data-dir.",
      );
    }
    const { backUp } = await import("@turngate/store/backup");
    const dataDir = flags["data-dir"] ?? defaultDataDir();
    const { file, turns, live, payloads } = await backUp({ dataDir, to, force: flags.force === true });
    print(plain(`Backed up to ${file}. Turns: ${turns} (${live} live). Payloads: ${payloads}.`));
    if (hasMovedToFleet(dataDir)) {
      say(`${dataDir} has moved to a fleet, and this copy holds nothing since. Use pg_dump --schema turngate.`);
    }
    return 0;
  },
);
