// Everything that the server says to turngate. It counts no slots and keeps no queue.
import { fork } from "node:child_process";
import { on } from "node:events";

const WORKER = "agent";

export async function startOrchestrator(gate, db) {
  /** The run must be committed first. Its id is the turn's, so submitting it again changes nothing. */
  const submit = ({ id, threadId, ifLost }) => gate.submit({ id, threadId, ifLost, worker: WORKER });

  const findTurn = (id) =>
    gate.get(id).catch((error) => {
      if (error.code !== "not_found") throw error;
    });

  async function delegate(turn, id, prompt) {
    db.addRun({ id, threadId: id, prompt, ifLost: "end", parentId: turn.id });
    const { outcome } = await turn.delegate({ id, threadId: id, worker: WORKER });
    db.endRun(id, outcome);
    return db.run(id).reply ?? outcome;
  }

  async function runAgent(turn, { prompt, threadId }) {
    const agent = fork(new URL("agent.mjs", import.meta.url), { execArgv: [] });
    const exited = new Promise((resolve) => agent.once("exit", resolve));
    const gone = new AbortController();
    // Sending to an agent that has died is an "error" event, which with no listener would end the server.
    agent.once("disconnect", () => gone.abort()).on("error", () => gone.abort());
    const messages = on(agent, "message", { signal: AbortSignal.any([turn.signal, gone.signal]) });
    try {
      await turn.registerProcess(agent.pid);
      agent.send({ prompt, history: db.history(threadId) });
      let children = 0;
      for await (const [message] of messages) {
        if (message.delegate === undefined) return message.reply;
        agent.send({ answer: await delegate(turn, `${turn.id}.${turn.attempt}.${++children}`, message.delegate) });
      }
    } finally {
      // The slot is given back when the handler ends, so the process has to be gone by then.
      agent.kill("SIGKILL");
      await exited;
    }
  }

  async function handle(turn) {
    const run = db.run(turn.id);
    // The server died after it had stored the result, and before turngate heard of it.
    if (run.outcome !== null) return;
    try {
      db.endRun(run.id, "completed", await runAgent(turn, run));
    } catch (error) {
      db.endRun(run.id, turn.signal.aborted ? "cancelled" : "failed");
      throw error;
    }
  }

  // Reconcile: hand over what was committed and perhaps never submitted. A child is its parent's to submit.
  const unfinished = db.unfinished();
  for (const run of unfinished) if (run.parentId === null) await submit(run);

  // Attach: no agent has survived, so what had started is lost or waits again.
  const worker = await gate.work(WORKER, handle, { stillRunning: [], onError: console.error });

  // Reading outcomes back, unlike a callback, can be done again if the server dies right here.
  for (const { id } of unfinished) {
    const turn = await findTurn(id);
    if (turn === undefined || turn.state === "ended") db.endRun(id, turn?.outcome ?? "cancelled");
  }

  const timer = setInterval(() => {
    for (const run of db.fireSchedules(Date.now())) void submit(run);
  }, 250);

  async function show(id) {
    const run = db.run(id);
    if (run === undefined) return undefined;
    const turn = await findTurn(id);
    const state = run.outcome === null ? (turn?.state ?? "waiting") : "ended";
    return { ...run, state, attempt: turn?.attempt, waitingOn: turn?.waitingOn?.message };
  }

  return {
    show,
    async send({ id, threadId, prompt }) {
      await submit(db.addRun({ id, threadId, prompt, ifLost: "end" }));
      return show(id);
    },
    async stop() {
      clearInterval(timer);
      await worker.drain();
    },
  };
}
