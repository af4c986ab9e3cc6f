import { importBuilt } from "../built-package.mjs";

const MB = 2 ** 20;
const CORES = 16;
/** A second in which some command grows by more than this is played in small steps, as a ramp, so that the guard can act in it. */
const FAST_MB = 100;
const STEPS = 20;

// A job is `{ memoryMb, cpuPercent, commands, tools }`: its use in each second; its shell commands, as `[from, to]` in
// seconds; and by second, a tool that it then runs to its end. A tool is a job too. Every way of playing gives
// `{ seconds, overflowSeconds, inUseMb }`, the last by second.

function resultOf(inUseMb, { availableMb }) {
  return { seconds: inUseMb.length, overflowSeconds: inUseMb.filter((mb) => mb > availableMb).length, inUseMb };
}

/** A job's memory in each second, if its tools never wait. */
function ungated({ memoryMb, tools }) {
  return memoryMb.flatMap((mb, second) => [...(tools?.[second]?.memoryMb.map((ofTool) => mb + ofTool) ?? []), mb]);
}

/** Starts the jobs in order, each at the first second at which `fits` lets it. */
function playInOrder(queue, machine, fits) {
  const [inUseMb, running] = [[], []];
  let second = 0;
  for (const use of queue.map(ungated)) {
    while (second < inUseMb.length && !fits(use, second, inUseMb, running)) second++;
    for (const [at, mb] of use.entries()) {
      inUseMb[second + at] = (inUseMb[second + at] ?? 0) + mb;
      running[second + at] = (running[second + at] ?? 0) + 1;
    }
  }
  return resultOf(inUseMb, machine);
}

export const playCap = (queue, machine, cap) =>
  playInOrder(queue, machine, (_use, second, _inUse, running) => running[second] < cap);

/** Knows each job's whole future, and starts it as soon as all of that fits. */
export const playOracle = (queue, machine) =>
  playInOrder(queue, machine, (use, second, inUseMb) =>
    use.every((mb, at) => mb + (inUseMb[second + at] ?? 0) <= machine.availableMb),
  );

const splits = new WeakMap();

/** By second: the command that runs in it, if any, and the agent's own memory, which is what it had before that command. */
function splitOf(job) {
  if (splits.has(job)) return splits.get(job);
  const seconds = job.memoryMb.map((agentMb) => ({ agentMb, command: undefined }));
  for (const [from, to] of job.commands ?? []) {
    const command = { to: Math.min(seconds.length - 1, Math.ceil(to)) };
    const beforeMb = seconds[Math.max(0, Math.floor(from) - 1)]?.agentMb;
    for (let second = Math.floor(from); second <= command.to; second++)
      seconds[second] = { agentMb: Math.min(beforeMb, job.memoryMb[second]), command };
  }
  splits.set(job, seconds);
  return seconds;
}

/** One job at work, as stand-in processes: its agent, and the command of the moment. Its clock stands still while that is paused. */
class Playing {
  /** In steps, of which a second has `STEPS`. */
  step = 0;
  isInTool = false;
  #command;

  constructor(job, pid, newPid) {
    Object.assign(this, { job, pid, newPid, seconds: splitOf(job) });
  }

  get second() {
    return Math.ceil(this.step / STEPS);
  }

  get isOver() {
    return this.second >= this.seconds.length;
  }

  /** The pid that the guard would signal: the command's, or a tool's own. */
  get commandPid() {
    return this.#command?.pid ?? this.pid;
  }

  get growsFast() {
    const { memoryMb, commands } = this.job;
    const next = Math.floor(this.step / STEPS) + 1;
    return memoryMb[next] - memoryMb[next - 1] > FAST_MB && (!commands || this.seconds[next].command !== undefined);
  }

  /** Adds its processes to `uses`. Memory rises evenly through a second, and falls at once. */
  show(uses) {
    const { job, second, pid } = this;
    const { agentMb, command } = this.seconds[second];
    const [toMb, fromMb = toMb] = [job.memoryMb[second], job.memoryMb[second - 1]];
    const mb = toMb - Math.max(0, toMb - fromMb) * (second - this.step / STEPS);
    const cores = (job.cpuPercent[second] ?? 0) / 100;
    if (command !== this.#command?.of) this.#command = command && { of: command, pid: this.newPid() };
    uses[pid] = { bytes: (command ? agentMb : mb) * MB, cores: command ? 0 : cores };
    if (command) uses[this.#command.pid] = { bytes: Math.max(0, mb - agentMb) * MB, cores, parent: pid };
  }

  /** A command that was ended is lost, and the agent goes on from where it would have ended. */
  skipCommand() {
    this.step = STEPS * (this.#command ? this.#command.of.to + 1 : this.seconds.length);
  }
}

/** A test gate, and the jobs that are at work on its host. */
export async function openStage(machine, memory) {
  const { openTestGate } = await importBuilt("turngate/testing");
  const { gate, host, advance } = await openTestGate({ settings: { paceByHostLoad: true, memory } });
  host.set({
    totalBytes: machine.totalMb * MB,
    availableBytes: machine.availableMb * MB,
    cores: machine.cores ?? CORES,
  });
  await advance(1000);
  let pids = 0;
  const newPid = () => ++pids;
  const active = new Set();
  const counts = { pauses: 0, lostCommands: 0 };
  const inUseMb = [];
  let pausedBefore = [];

  /** Resolves when the job is over. `onSecond` is called as it enters each. */
  const play = (job, pid, onSecond) =>
    new Promise((end) => active.add(Object.assign(new Playing(job, pid, newPid), { end, onSecond })));

  function moveOn(steps) {
    const { paused, killed } = host.signalled();
    counts.pauses += paused.filter((pid) => !pausedBefore.includes(pid)).length;
    pausedBefore = paused;
    for (const playing of active) {
      const { second, commandPid } = playing;
      if (killed.includes(commandPid)) {
        counts.lostCommands++;
        playing.skipCommand();
      } else if (!playing.isInTool && !paused.includes(commandPid)) playing.step += steps;
      if (playing.isOver) playing.end(active.delete(playing));
      else if (playing.second !== second) playing.onSecond?.(playing);
    }
  }

  /** Plays one second. `others` are processes that are there besides the jobs'. */
  async function playSecond(others = {}) {
    const parts = memory.guard && [...active].some((playing) => playing.growsFast) ? STEPS : 1;
    let mostMb = 0;
    for (let part = 0; part < parts; part++) {
      const processes = { ...others };
      for (const playing of active) playing.show(processes);
      const sum = (name) => Object.values(processes).reduce((total, use) => total + use[name], 0);
      mostMb = Math.max(mostMb, sum("bytes") / MB);
      const cpuPercent = (100 * sum("cores")) / (machine.cores ?? CORES);
      const availableBytes = machine.availableMb * MB - sum("bytes");
      const pressure = machine.pressureAt?.(availableBytes / MB / machine.totalMb);
      host.set({ availableBytes, cpuPercent, processes, ...(pressure && { pressure }) });
      await advance(1000 / parts);
      moveOn(STEPS / parts);
    }
    inUseMb.push(mostMb);
    await advance(0);
  }

  /** A tool that the guard ends is counted as lost, and its agent goes on. */
  const runTools = (turn, job) => (playing) => {
    const tool = job.tools?.[playing.second];
    if (tool === undefined) return;
    playing.isInTool = true;
    void Promise.allSettled([turn.tool({ profile: "suite" }, work(tool))]).then(() => (playing.isInTool = false));
  };

  /** The work of a turn or a tool that plays the job in a new process. */
  const work = (job) => async (turn) => {
    const pid = newPid();
    await turn.registerProcess(pid);
    await play(job, pid, runTools(turn, job));
  };

  return {
    gate,
    advance,
    newPid,
    play,
    runTools,
    work,
    playSecond,
    result: () => ({ ...resultOf(inUseMb, machine), ...counts }),
  };
}

/** The real scheduler, with pacing on, no cap, no size declared and nothing learned. */
export async function playTurngate(queue, machine, memory = {}) {
  const { gate, advance, work, playSecond, result } = await openStage(machine, memory);
  let left = queue.length;
  const all = Promise.allSettled(queue.map((job) => gate.run({ profile: "agent" }, work(job)).finally(() => left--)));
  for (await advance(0); left > 0; ) await playSecond();
  await all;
  await gate.close();
  return result();
}
