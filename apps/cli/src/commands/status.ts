import { BOUNDS } from "@turngate/contracts";
import type { Gate } from "@turngate/gate";
import { defineCommand, UsageError } from "../arguments.ts";
import { CONNECTION_FLAGS, withGate } from "../connection.ts";
import { parseInteger } from "../quantities.ts";
import { statusLine } from "../status/line.ts";
import { renderStatus } from "../status/render.ts";
import { print, say, write } from "../terminal/output.ts";
import { toJson } from "../terminal/text.ts";
import { watch } from "../terminal/watch.ts";

const DEFAULT_LIMIT = 50;
const LIVE_STATES = ["running", "suspended", "waiting"] as const;

async function readable(gate: Gate, limit: number): Promise<string> {
  const status = await gate.status();
  const states = LIVE_STATES.filter((state) => status[state] > 0);
  const pages = await Promise.all(states.map((state) => gate.list({ state, limit })));
  // A turn that moves on between two of the reads is in both.
  const turns = new Map(pages.flatMap((page) => page.turns).map((turn) => [turn.id, turn]));
  return renderStatus(status, [...turns.values()], Date.now()).join("\n");
}

/** Draws over the last frame, with wrapping off so that each line takes one row. */
function redraw(frame: string): void {
  const lines = frame.split("\n").slice(0, (process.stdout.rows || Number.POSITIVE_INFINITY) - 1);
  write(`\x1b[H\x1b[?7l${lines.map((line) => `\x1b[2K${line}\n`).join("")}\x1b[?7h\x1b[J`);
}

export const command = defineCommand(
  {
    name: "status",
    usage: ["[OPTIONS]"],
    description:
      "Shows each host's load and guard, the quotas and tenants in use, and the live turns with the reason for each wait.",
    flags: {
      watch: { help: "Refresh every second, until interrupted" },
      json: { help: "Print the status as JSON; with --watch, a line for each change" },
      line: {
        help: "Print one line for a status bar: about the session whose JSON is on standard input, if it waits or the guard acts on it",
      },
      limit: { value: "N", help: `List at most N turns of each state (default: ${DEFAULT_LIMIT})` },
      ...CONNECTION_FLAGS,
    },
    operands: "none",
  },
  async (flags) => {
    if (flags.line) {
      if (flags.watch || flags.json) throw new UsageError("--line does not go with --watch or --json.");
      print(await statusLine(flags));
      return 0;
    }
    const limit = flags.limit === undefined ? DEFAULT_LIMIT : parseInteger(flags.limit, "--limit", 1, BOUNDS.pageSize);
    return withGate(flags, async (gate) => {
      const read = async (): Promise<string> =>
        flags.json ? toJson(await gate.status(), flags.watch ? undefined : 2) : readable(gate, limit);
      if (!flags.watch) {
        print(await read());
        return 0;
      }
      if (flags.json) return watch(read, print, say);
      return process.stdout.isTTY ? watch(read, redraw, redraw) : watch(read, (frame) => print(`${frame}\n`), say);
    });
  },
);
