import { messageOf, type Turn } from "@turngate/contracts";
import { type Gate, hasCode } from "@turngate/gate";
import { type Command, defineCommand, type Flags, type FlagValues, UsageError } from "./arguments.ts";
import { CONNECTION_FLAGS, withGate } from "./connection.ts";
import { print, say } from "./terminal/output.ts";
import { plain, toJson } from "./terminal/text.ts";
import { resolveId } from "./turn-ids.ts";

interface TurnAction<F extends Flags> {
  name: string;
  description: string;
  /** Its own flags, which apply to turns named by id. */
  flags?: F;
  /** Reads those flags, before the server is looked for. */
  action(flags: FlagValues<F>): (gate: Gate, id: string) => Promise<Turn>;
  /** Gives the command a `--thread` form. */
  onThread?: {
    operation: "holdThread" | "unholdThread" | "cancelThread" | "forceStopThread";
    done: string;
    /** What it counts, for one and for several. Default: turns. */
    nouns?: [one: string, several: string];
  };
  /** A number names the turn that has this place in line. */
  takesPlace?: boolean;
}

function describe(turn: Turn): string {
  if (turn.state === "ended") return `has ended (${turn.outcome})`;
  if (turn.stop === "forced") return "is being killed";
  if (turn.stop === "requested") return "was asked to stop, and keeps its slot until it has";
  if (turn.held) return "is held";
  return `is ${turn.state}`;
}

/** A command that does one thing to each turn named. Like `rm`, it goes on past one that refuses. */
export function defineTurnCommand<const F extends Flags>(definition: TurnAction<F>): Command {
  const { name, description, flags: ownFlags = {}, action, onThread, takesPlace } = definition;
  const threadFlag: { thread?: { value: string; help: string } } = onThread
    ? { thread: { value: "NAME", help: "Act on this thread's turns" } }
    : {};
  return defineCommand(
    {
      name,
      usage: ["[OPTIONS] ID...", ...(onThread ? ["[OPTIONS] --thread NAME"] : [])],
      description,
      flags: {
        ...ownFlags,
        ...(threadFlag as Required<typeof threadFlag>),
        json: { help: "Print each turn as a line of JSON" },
        ...CONNECTION_FLAGS,
      },
      operands: "any",
    },
    (flags, ids) => {
      const threadId = flags.thread;
      if (onThread && threadId !== undefined) {
        if (ids.length > 0) throw new UsageError("Give turn ids or --thread, not both.");
        const stray = Object.keys(ownFlags).find((flag) => flag in flags);
        if (stray !== undefined) throw new UsageError(`--${stray} is for turn ids, and cannot be given with --thread.`);
        return withGate(flags, async (gate) => {
          const change = await gate[onThread.operation](threadId);
          const [one, several] = onThread.nouns ?? ["turn", "turns"];
          const turns = `${change.changed} ${change.changed === 1 ? one : several}`;
          print(flags.json ? toJson(change) : plain(`${onThread.done} ${turns} on thread ${threadId}.`));
          return 0;
        });
      }
      if (ids.length === 0 || ids.includes("")) {
        throw new UsageError(`Name a turn: turngate ${name} ID. "turngate status" lists the ids.`);
      }
      const act = action(flags as FlagValues<F>);
      return withGate(flags, async (gate) => {
        let exitCode = 0;
        const refused = (error: unknown): undefined => {
          if (!hasCode(error, "not_found", "wrong_state")) throw error;
          say(messageOf(error));
          exitCode = 1;
        };
        // All are looked up first, since acting on one changes the places of the rest.
        const meant: (string | undefined)[] = [];
        for (const given of ids) meant.push(await resolveId(gate, given, { takesPlace }).catch(refused));
        for (const id of meant) {
          const turn = id === undefined ? undefined : await act(gate, id).catch(refused);
          if (turn) print(flags.json ? toJson(turn) : plain(`Turn ${turn.id} ${describe(turn)}.`));
        }
        return exitCode;
      });
    },
  );
}
