import { createHash } from "node:crypto";
import { hostname } from "node:os";
import { basename, resolve } from "node:path";
import { agentNamed, type HookCall } from "@turngate/agents";
import { labelOfProfile } from "@turngate/agents/profile";
import { weigh } from "@turngate/agents/weight";
import { cut, plain, type Transport, type Turn, TurngateError, type TurnSpec } from "@turngate/contracts";
import { hasCode } from "@turngate/gate";
import { processes } from "@turngate/host";
import type { SettingsCache } from "../settings-cache.ts";
import { CommandWatch } from "./command-watch.ts";
import { LearnedCommands } from "./learned.ts";
import { type Origin, Session, type ShellCommand } from "./session.ts";
import { storedTickets, Ticket, type Waiter } from "./ticket.ts";

const REVIEW_EVERY_MS = 1000;
const MAX_SESSIONS = 1000;
/** Of one session. Further commands run ungated. */
const MAX_COMMANDS = 64;

/** The payload of a turn or a tool, by which the next server on the same data directory takes it over. */
interface Stored {
  server: string;
  origin: Origin;
  command?: Pick<ShellCommand, "job" | "subagent"> & { key: string };
}

const digest = (text: string): string => createHash("sha256").update(text).digest("hex").slice(0, 16);
const keyOf = ({ agent, session }: Pick<Origin, "agent" | "session">): string => `${agent} ${session}`;
const commandKeyOf = ({ toolId, command = "" }: HookCall): string => toolId ?? digest(command);

function refusalOf({ state, outcome, endReason, stopReason }: Turn): string | undefined {
  const reason = state === "ended" ? outcome === "cancelled" && endReason : stopReason;
  return reason ? `turngate: ${reason.message}` : undefined;
}

/** The sessions of the agents that are at work, or wait to be. An idle one is not kept. */
export class Sessions {
  readonly #settings: SettingsCache;
  readonly #transport: Transport;
  readonly #server: string;
  readonly #learned: LearnedCommands;
  readonly #watch: CommandWatch;
  /** The latest of each key. */
  readonly #byKey = new Map<string, Session>();
  readonly #all = new Set<Session>();
  #recovered: Promise<void> | undefined;
  #reviewed: Promise<unknown> = Promise.resolve();
  #timer: NodeJS.Timeout | undefined;
  #isClosed = false;

  constructor(settings: SettingsCache, dataDir: string) {
    this.#settings = settings;
    // A hook that is cut off by this server's end has not given up, so nothing may be cancelled for it.
    this.#transport = {
      ...settings.transport,
      call: (...call) =>
        this.#isClosed
          ? Promise.reject(new TurngateError("unreachable", "The server is stopping"))
          : settings.transport.call(...call),
    };
    this.#server = digest(`${hostname()} ${resolve(dataDir)}`);
    this.#learned = new LearnedCommands(dataDir);
    this.#watch = new CommandWatch(this.#learned);
  }

  start(): void {
    if (this.#isClosed) return;
    this.#reviewed = this.#reviewAll()
      .catch(() => undefined)
      .then(() => (this.#timer = setTimeout(() => this.start(), REVIEW_EVERY_MS).unref()));
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    // In a fleet, a recovery may be waiting for a leader.
    if (this.#all.size > 0) await this.#reviewed;
    clearTimeout(this.#timer);
  }

  /** The turn in which a session's hooks said that it runs, if it has none of its own. */
  outerTurnOf(agent: string, id: string): string | undefined {
    const session = this.#byKey.get(keyOf({ agent, session: id }));
    return session?.isLive && session.ticket === undefined ? session.turnId : undefined;
  }

  /** Resolves once the agent may go on, or with the reason why its prompt or command is to be dropped. */
  async handle(call: HookCall, waiter: Waiter): Promise<string | undefined> {
    await this.#recover();
    const needsSlot = call.type === "prompt" || call.type === "tool-start";
    const session = needsSlot ? await this.#sessionFor(call) : this.#byKey.get(keyOf(call));
    if (session === undefined) return undefined;
    try {
      session.hear(call);
      if (call.type === "tool-end") session.endCommand(commandKeyOf(call), "completed");
      if (!needsSlot) return undefined;
      const turn = await session.ticket?.wait(waiter);
      const refusal = turn && refusalOf(turn);
      if (refusal !== undefined) return refusal;
      if (!session.isLive) return undefined;
      await session.sync();
      return call.type === "tool-start" ? await this.#admitCommand(session, call, waiter) : undefined;
    } finally {
      await session.sync();
    }
  }

  async #sessionFor(call: HookCall): Promise<Session> {
    const { agent, atMs, record, mode, pids: [pid = 0] = [] } = call;
    const known = this.#byKey.get(keyOf(call));
    if (known?.isLive && call.type === "prompt") {
      // After an interrupt that has not been noticed yet, this prompt must not inherit the slot.
      await known.review();
      await known.sync();
    }
    if (known?.isLive) return known;
    const [process, outer] = await Promise.all([processes.identify(pid), this.#outerTurnOf(call)]);
    const meanwhile = this.#byKey.get(keyOf(call));
    if (meanwhile?.isLive) return meanwhile;
    if (this.#all.size >= MAX_SESSIONS) {
      throw new TurngateError("queue_full", `${MAX_SESSIONS} agents are at work or waiting already`);
    }
    const origin: Origin = { agent, session: call.session, atMs, record, mode, process: process ?? undefined };
    return this.#add(new Session(origin, outer ?? Ticket.submit(this.#transport, this.#specOf(call, origin))));
  }

  #add(session: Session): Session {
    this.#byKey.set(keyOf(session.origin), session);
    this.#all.add(session);
    return session;
  }

  /** A shared process has the environment of whichever terminal started it, so its turn id proves nothing. */
  async #outerTurnOf({ outerTurnId: id, mode }: HookCall): Promise<string | undefined> {
    if (id === undefined || mode === "shared") return undefined;
    try {
      const { state } = await this.#transport.call("get", { id });
      return state === "running" || state === "suspended" ? id : undefined;
    } catch (error) {
      if (hasCode(error, "not_found", "invalid_request")) return undefined;
      throw error;
    }
  }

  #specOf({ agent, session, mode, cwd, pids = [] }: HookCall, origin: Origin): TurnSpec {
    const title = agentNamed(agent)?.title;
    // An agent that another one runs would otherwise wait for the slot of the one that waits for it.
    const above = mode === "shared" ? [] : pids.slice(1);
    const callers = [...this.#all].filter(
      ({ isLive, origin, commands }) => isLive && commands.size > 0 && above.includes(origin.process?.pid ?? 0),
    );
    const runsIt = ({ commands }: Session): boolean =>
      [...commands.values()].some(({ process }) => above.includes(process?.pid ?? 0));
    const caller = callers.find(runsIt) ?? callers.at(-1);
    return {
      threadId: session,
      profile: agent,
      label: cwd === undefined ? title : `${title} in ${cut(plain(basename(cwd)), 60) || "/"}`,
      payload: JSON.parse(JSON.stringify({ server: this.#server, origin } satisfies Stored)),
      ...(caller && { parentId: caller.turnId, blocksParent: true }),
      ...((mode === "interactive" || mode === "shared") && { priority: "interactive" }),
    };
  }

  async #admitCommand(session: Session, call: HookCall, waiter: Waiter): Promise<string | undefined> {
    const { heavyCommands: patterns } = await this.#settings.read();
    const key = commandKeyOf(call);
    let command = session.commands.get(key);
    if (command === undefined || command.ticket?.isLive === false) {
      if (call.command === undefined || session.commands.size >= MAX_COMMANDS) return undefined;
      const job = weigh(call.command, call.cwd ?? "/", { patterns, isLearned: (name) => this.#learned.has(name) });
      if (job === undefined) return undefined;
      session.endCommand(key, "cancelled");
      command = { subagent: call.subagent, job };
      if (job.kind === "heavy") {
        const stored: Stored = { server: this.#server, origin: session.origin, command: { ...command, key } };
        command.ticket = Ticket.submit(this.#transport, {
          kind: "tool",
          parentId: session.turnId,
          profile: job.profile,
          label: labelOfProfile(job.profile),
          payload: JSON.parse(JSON.stringify(stored)),
        });
      }
      session.commands.set(key, command);
    }
    command.isPassed = false;
    const tool = await command.ticket?.wait(waiter);
    command.releasedAtMs = Date.now();
    return tool && refusalOf(tool);
  }

  async #reviewAll(): Promise<void> {
    await this.#recover();
    const sessions = [...this.#all];
    await this.#watch.look(sessions).catch(() => undefined);
    await Promise.allSettled(sessions.map((session) => session.review().finally(() => session.sync())));
    for (const session of sessions.filter(({ isOver }) => isOver)) {
      this.#all.delete(session);
      if (this.#byKey.get(keyOf(session.origin)) === session) this.#byKey.delete(keyOf(session.origin));
    }
  }

  #recover(): Promise<void> {
    this.#recovered ??= Promise.all([this.#storedTurns(), this.#learned.load()]).then(
      ([turns]) => turns.forEach((turn) => this.#takeOver(turn)),
      (error) => {
        this.#recovered = undefined;
        throw error;
      },
    );
    return this.#recovered;
  }

  /** Turns before tools, and the oldest first. */
  async #storedTurns(): Promise<Turn[]> {
    const turns = await storedTickets(this.#transport, ["waiting", "running", "suspended"]);
    return turns
      .filter(({ payload }) => (payload as Partial<Stored> | null | undefined)?.server === this.#server)
      .sort(
        (a, b) => Number(a.kind === "tool") - Number(b.kind === "tool") || a.submittedAt.localeCompare(b.submittedAt),
      );
  }

  #takeOver(turn: Turn): void {
    const { origin, command } = turn.payload as Stored;
    const ticket = Ticket.recover(this.#transport, turn);
    let session = command && this.#byKey.get(keyOf(origin));
    if (session === undefined) {
      session = this.#add(new Session(origin, command ? (turn.parentId ?? "") : ticket));
      session.hear({ type: "prompt", atMs: origin.atMs });
      if (turn.state === "suspended") session.hear({ type: "asking", atMs: origin.atMs });
    }
    if (command) session.commands.set(command.key, { ...command, ticket, releasedAtMs: ticket.admittedAtMs });
  }
}
