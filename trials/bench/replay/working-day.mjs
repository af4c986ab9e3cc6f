import { openStage } from "./play.mjs";

const MB = 2 ** 20;
const SESSIONS = 6;

const pressureAt = (shareAvailable) => (shareAvailable < 0.04 ? "severe" : shareAvailable < 0.12 ? "elevated" : "calm");

/** Laptops. `availableMb` is what the system leaves, before the browser and the agents. */
export const LAPTOPS = [
  { totalMb: 8192, availableMb: 6600, cores: 8, browserMb: 2000, buildMb: 1200, pressureAt },
  { totalMb: 16_384, availableMb: 14_000, cores: 10, browserMb: 5000, buildMb: 3000, pressureAt },
];

/** Memory that rises for a third of the time, and then stays. */
const rising = (peakMb, seconds) =>
  Array.from({ length: seconds }, (_, second) => peakMb * Math.min(1, (3 * (second + 1)) / seconds));

/** A prompt of 10 s to 5 minutes. The agent grows by 20 to 80 MB, and runs small commands and now and then a build. */
function promptOf(restMb, machine, between) {
  const seconds = Math.round(10 + 290 * between(0, 1) ** 2);
  const memoryMb = rising(between(20, 80), seconds).map((mb) => restMb + mb);
  const job = { memoryMb, cpuPercent: Array(seconds).fill(5), commands: [], tools: {} };
  for (let at = Math.round(between(3, 30)); at < seconds - 6; at += Math.round(between(8, 50))) {
    if (between(0, 1) < 0.15) {
      const length = Math.round(between(10, 60));
      const peakMb = machine.buildMb * between(0.4, 1.3);
      job.tools[at] = { memoryMb: rising(peakMb, length), cpuPercent: Array(length).fill(50 * machine.cores) };
    } else {
      job.commands.push([at, at + 2]);
      memoryMb.fill(memoryMb[at] + 15 + 200 * between(0, 1) ** 4, at, at + 3);
    }
  }
  return job;
}

/** The browser wanders by a quarter of its size. About twice an hour the user builds for 1 to 3 minutes, on every core. */
function* othersBySecond(machine, between, newPid) {
  const [browser, build] = [newPid(), newPid()];
  for (let share = 1, building = []; ; ) {
    share = Math.min(1.25, Math.max(0.75, share + between(-0.005, 0.005)));
    if (building.length === 0 && between(0, 1800) < 1) building = rising(machine.buildMb, Math.round(between(60, 180)));
    const buildMb = building.shift();
    yield {
      [browser]: { bytes: share * machine.browserMb * MB, cores: 0.3 },
      ...(buildMb && { [build]: { bytes: buildMb * MB, cores: machine.cores } }),
    };
  }
}

/** Six resident agents, each with a person who reads and thinks for up to 8 minutes between prompts. Gives each prompt's wait. */
export async function playWorkingDay(machine, memory, random, hours = 8) {
  const { gate, newPid, play, playSecond, result, runTools } = await openStage(machine, memory);
  const between = (low, high) => low + (high - low) * random();
  const thought = () => Math.round(5 + 475 * random() ** 2);
  const sessions = Array.from({ length: SESSIONS }, () => ({
    pid: newPid(),
    restMb: between(250, 450),
    idleSeconds: thought(),
  }));
  const others = othersBySecond(machine, between, newPid);
  const waitsMs = [];

  async function prompt(session) {
    const job = promptOf(session.restMb, machine, between);
    const spec = { threadId: `chat-${session.pid}`, pid: session.pid, priority: "interactive", profile: "agent" };
    await gate.run(spec, async (turn) => {
      waitsMs.push(Object.values((await gate.get(turn.id)).waitedMs).reduce((sum, ms) => sum + ms, 0));
      await play(job, session.pid, runTools(turn, job));
    });
    session.idleSeconds = thought();
  }

  const prompts = [];
  for (let second = 0; second < hours * 3600 || sessions.some(({ idleSeconds }) => idleSeconds < 0); second++) {
    const agents = Object.fromEntries(sessions.map(({ pid, restMb }) => [pid, { bytes: restMb * MB, cores: 0 }]));
    await playSecond({ ...agents, ...others.next().value });
    for (const session of second < hours * 3600 ? sessions : [])
      if (session.idleSeconds-- === 0) prompts.push(prompt(session));
  }
  await Promise.all(prompts);
  await gate.close();
  return { ...result(), waitsMs: waitsMs.sort((a, b) => a - b) };
}
