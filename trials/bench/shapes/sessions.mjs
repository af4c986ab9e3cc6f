// Shapes of agents: real processes, whose hooks' events go to a server. Only Linux has what `identityOf` reads.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { closingAfter } from "../embedded/measure.mjs";
import { repeat, scaled } from "../load.mjs";
import { withServer } from "../server.mjs";

const USUAL = scaled(100);
const CALLERS = 16;
const COMMANDS_PER_SESSION = 50;
const START_TIME_FIELD = 19;

function identityOf(pid) {
  const bootId = readFileSync("/proc/sys/kernel/random/boot_id", "utf8").trim();
  const ticks = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1).split(" ")[START_TIME_FIELD];
  return { pid, startTime: `${bootId}:${ticks}` };
}

/** A shell stands for the agent. */
function startAgent(server, keep) {
  const shell = spawn("/bin/sh", [], { stdio: ["pipe", "ignore", "inherit"], detached: true });
  keep({ close: () => process.kill(-shell.pid, "SIGKILL") });
  const source = { agent: "claude", threadId: randomUUID(), title: "Agent", project: "one", mode: "interactive" };
  source.process = identityOf(shell.pid);
  const send = (type, rest) => server.call("POST", "/v1/sessions/events", { type, source, id: randomUUID(), ...rest });
  return {
    send,
    startCommand: (callId, profile) =>
      send("tool-start", { callId, command: { profile, label: profile, weight: "heavy" } }),
    run: (script) => shell.stdin.write(`${script}\n`),
  };
}

/** What `turngate top` reads, once a fresh sample shows so many. */
async function untilShown(server, count, countIn) {
  for (let tries = 0; tries < 50; tries++) {
    if (countIn(await server.call("GET", "/v1/status?fresh=true")) >= count) return;
  }
  throw new Error(`The status never showed ${count}.`);
}

const WORK = {
  async sessions(server, size, keep) {
    const agents = Array.from({ length: size }, () => startAgent(server, keep));
    await repeat(size, CALLERS, (n) => agents[n].send("prompt"));
    await untilShown(server, size, ({ running }) => running);
    await repeat(size, CALLERS, (n) => agents[n].send("end"));
  },
  async commands(server, size, keep) {
    const agents = Array.from({ length: Math.ceil(size / COMMANDS_PER_SESSION) }, () => startAgent(server, keep));
    for (const agent of agents) await agent.send("prompt");
    await repeat(size, CALLERS, async (n) => {
      const agent = agents[n % agents.length];
      await agent.startCommand(`call-${n}`, "build");
      agent.run("sleep 600 &");
    });
    await untilShown(server, size, ({ hosts }) => hosts[0].sessions.flatMap(({ commands }) => commands).length);
    await repeat(size, CALLERS, (n) => agents[n % agents.length].send("tool-end", { callId: `call-${n}` }));
  },
  async profiles(server, size, keep) {
    const agent = startAgent(server, keep);
    await agent.send("prompt");
    for (let n = 0; n < size; n++) {
      await agent.startCommand(`call-${n}`, `build-${n}`);
      await agent.send("tool-end", { callId: `call-${n}` });
    }
    const { profiles } = await server.call("GET", "/v1/profiles");
    if (profiles.length < size) throw new Error(`${profiles.length} profiles were learned, of ${size}.`);
  },
};

const measure = (work, size) =>
  withServer(["--durability", "process"], (server) =>
    closingAfter(async (keep) => {
      const emptyBytes = await server.ask("liveBytes");
      await server.ask("startGauge");
      await work(server, size, keep);
      const figures = await server.ask("stopGauge");
      return { size, bytes: (await server.ask("liveBytes")) - emptyBytes, ...figures };
    }),
  );

export const SESSION_SHAPES = Object.fromEntries(
  Object.entries(WORK).map(([name, work]) => [
    name,
    async () => [await measure(work, USUAL), await measure(work, 10 * USUAL)],
  ]),
);
