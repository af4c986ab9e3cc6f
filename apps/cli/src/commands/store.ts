import { hostname } from "node:os";
import { decodeOrigin } from "@turngate/contracts/schemas";
import { defaultDataDir } from "@turngate/gate";
import { defineCommand, UsageError } from "../arguments.ts";
import { markMovedToFleet } from "../fleet-mark.ts";
import { print } from "../terminal/output.ts";
import { plain } from "../terminal/text.ts";

function checkedName(host: string): string {
  try {
    return decodeOrigin({ host }).host;
  } catch (error) {
    throw new UsageError((error as Error).message.replace(/^host\b/, "--host-name"));
  }
}

export const command = defineCommand(
  {
    name: "store",
    usage: ["copy --to URL [--data-dir DIR] [--host-name NAME]"],
    description: `Copies a stopped server's SQLite store into a PostgreSQL database that has no turns: its queue, history,
payloads, settings and tokens. It copies all or nothing, and leaves turngate.db as it was.`,
    flags: {
      to: { value: "URL", help: "The PostgreSQL database (default: TURNGATE_STORE)" },
      "data-dir": { value: "DIR", help: "The store to copy (default: TURNGATE_DATA_DIR, or your state directory)" },
      "host-name": { value: "NAME", help: "The name that its host will have in the fleet (default: this machine's)" },
    },
    operands: "any",
  },
  async (flags, [action, ...extra]) => {
    if (action !== "copy" || extra.length > 0) throw new UsageError('Use "turngate store copy --to URL".');
    const to = flags.to ?? process.env.TURNGATE_STORE;
    if (!to) throw new UsageError("Name the database with --to postgres://…, or set TURNGATE_STORE.");
    const hostName = checkedName(flags["host-name"] ?? hostname());
    const { copyStore } = await import("@turngate/store/copy");
    const dataDir = flags["data-dir"] ?? defaultDataDir();
    const { place, turns, live, payloads, entries } = await copyStore({ dataDir, to, hostName });
    markMovedToFleet(dataDir);
    print(plain(`Copied to ${place}. Turns: ${turns} (${live} live). Payloads: ${payloads}. Entries: ${entries}.`));
    print(plain(`Now start this host with: turngate serve --store URL --host-name ${hostName}`));
    return 0;
  },
);
