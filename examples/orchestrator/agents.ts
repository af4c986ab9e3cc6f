// The agents' processes. A chat's agent stays between turns, and any other lasts for one run.
import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import * as Effect from "effect/Effect";
import type * as Scope from "effect/Scope";

export interface Message {
  role: "user" | "assistant";
  content: string;
}

/** `history` is for an agent that has just started. */
export interface Task {
  prompt: string;
  history: Message[];
}

export type FromAgent = { ask: Message[] } | { delegate: string } | { reply: string };

export const MAX_RESIDENTS = 32;

export class Agent {
  readonly #process: ChildProcess = fork(new URL("agent.ts", import.meta.url), { execArgv: [] });
  // Sending to an agent that has died is an "error" event, which with no listener would end the server.
  readonly #exited = new Promise((resolve) => this.#process.on("exit", resolve).on("error", () => undefined));

  get pid(): number {
    if (this.#process.pid === undefined) throw new Error("The agent could not be started");
    return this.#process.pid;
  }

  get isAlive(): boolean {
    return this.#process.connected && !this.#process.killed;
  }

  /** Sends a task or an answer, and gives what the agent says next. */
  tell(message: Task | string): Effect.Effect<FromAgent> {
    return Effect.promise(async (signal): Promise<FromAgent> => {
      this.#process.send(message, () => undefined);
      return (await once(this.#process, "message", { signal }))[0];
    });
  }

  /** Does `work`, and fails at once if the agent dies meanwhile. An agent that is cut short is of no use, and is ended. */
  during<A, E>(work: Effect.Effect<A, E>): Effect.Effect<A, E | Error> {
    const death = Effect.callback<never, Error>((resume) => {
      const fail = (): void => resume(Effect.fail(new Error("The agent has died")));
      if (this.isAlive) this.#process.once("disconnect", fail);
      else fail();
      return Effect.sync(() => this.#process.off("disconnect", fail));
    });
    return Effect.onError(Effect.raceFirst(work, death), () => stop(this));
  }

  async kill(): Promise<void> {
    if (this.#process.kill("SIGKILL")) await this.#exited;
  }
}

const stop = (agent: Agent): Effect.Effect<void> => Effect.promise(() => agent.kill());

/** An agent for one run, which ends with the scope. */
export const newAgent = Effect.acquireRelease(
  Effect.sync(() => new Agent()),
  stop,
);

/** Gives a function that finds or starts a chat's agent. Room is made by ending the oldest that has no work. */
export function residentAgents(busyChats: () => string[]): Effect.Effect<(chat: string) => Agent, never, Scope.Scope> {
  const agents = new Map<string, Agent>();

  function makeRoom(): void {
    const busy = busyChats();
    const idle = [...agents].find(([chat]) => !busy.includes(chat));
    if (idle !== undefined && agents.delete(idle[0])) void idle[1].kill();
  }

  function agentOf(chat: string): Agent {
    const known = agents.get(chat);
    if (known?.isAlive) return known;
    if (!agents.delete(chat) && agents.size >= MAX_RESIDENTS) makeRoom();
    const agent = new Agent();
    agents.set(chat, agent);
    return agent;
  }

  return Effect.acquireRelease(Effect.succeed(agentOf), () => Effect.forEach(agents.values(), stop));
}
