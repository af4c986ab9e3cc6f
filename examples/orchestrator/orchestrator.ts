// Everything that the server says to turngate. It counts no slots and keeps no queue.
import { randomUUID } from "node:crypto";
import * as Effect from "effect/Effect";
import * as Schedule from "effect/Schedule";
import { layer, type RunningTurn, Turngate } from "turngate/effect4";
import { type Agent, newAgent, residentAgents } from "./agents.ts";
import type { Database, Run } from "./database.ts";
import { ask, type Model } from "./model.ts";

const AGENT = { worker: "agent", runTimeoutMs: 30 * 60_000 };

export const queueIn = (dataDir: string) => layer({ dataDir, defaults: { maxRunningTurns: 1 } });

export type Orchestrator = Effect.Success<ReturnType<typeof startOrchestrator>>;

export const startOrchestrator = Effect.fnUntraced(function* (db: Database, model: Model) {
  const gate = yield* Turngate;
  const agentOf = yield* residentAgents(() => db.busyChats());
  /** What the model has said so far, by run. */
  const drafts = new Map<string, string>();

  /** Someone waits for a chat's reply, and its agent is resident. A scheduled run can wait, and is safe to do again. */
  const specOf = ({ id, threadId, source }: Run) =>
    source === "chat"
      ? ({ ...AGENT, id, threadId, priority: "interactive", pid: agentOf(threadId).pid } as const)
      : ({ ...AGENT, id, threadId, priority: "background", ifLost: "requeue" } as const);

  /** The run must be committed first. A repeat finds the same turn, so this also learns how a run has ended. */
  const submit = Effect.fnUntraced(function* (run: Run) {
    const { outcome } = yield* gate.submit(specOf(run));
    if (outcome !== null) db.endRun(run.id, outcome);
  });

  const delegate = Effect.fnUntraced(function* (turn: RunningTurn, prompt: string) {
    const id = randomUUID();
    db.addRun({ id, threadId: id, prompt, source: "agent" });
    const { outcome } = yield* turn.delegate({ ...AGENT, id });
    return db.run(id)?.reply ?? `nothing, since it ended ${outcome}`;
  });

  const converse = Effect.fnUntraced(function* (turn: RunningTurn, agent: Agent, { id, prompt, threadId }: Run) {
    const fetch = yield* gate.fetch({ provider: "openai" });
    let said = yield* agent.tell({ prompt, history: db.history(threadId) });
    while (!("reply" in said)) {
      const answer =
        "ask" in said
          ? yield* ask({ ...model, fetch }, said.ask, (text) => drafts.set(id, text))
          : yield* delegate(turn, said.delegate);
      said = yield* agent.tell(answer);
    }
    return said.reply;
  });

  const handle = Effect.fnUntraced(function* (turn: RunningTurn) {
    const run = db.run(turn.id);
    // The server may have died after it had stored the result, and before turngate heard of it.
    if (run?.outcome !== null) return;
    yield* Effect.addFinalizer(() => Effect.sync(() => drafts.delete(run.id)));
    const agent = run.source === "chat" ? agentOf(run.threadId) : yield* newAgent;
    if (run.source !== "chat") yield* turn.registerProcess(agent.pid);
    db.endRun(run.id, "completed", yield* agent.during(converse(turn, agent, run)));
  }, Effect.scoped);

  // What was committed is handed over before any new work, and before the worker attaches.
  const catchUp = Effect.suspend(() => {
    db.fireSchedules(Date.now());
    return Effect.forEach(db.unfinished(), submit);
  });
  yield* catchUp;
  const worker = yield* gate.work(AGENT.worker, handle);
  yield* Effect.addFinalizer(() => worker.drain({ timeoutMs: 60_000 }));
  yield* catchUp.pipe(Effect.ignore({ log: true }), Effect.repeat(Schedule.spaced("1 second")), Effect.forkScoped);

  /** turngate forgets old turns, and the database does not. */
  const show = Effect.fnUntraced(function* (run: Run) {
    const turn = yield* Effect.orElseSucceed(gate.get(run.id), () => undefined);
    return { ...run, draft: drafts.get(run.id), turn };
  });

  return { submit, show, cancelThread: gate.cancelThread };
});
