import { fork } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { BARE_ENVIRONMENT, CLI } from "../../gateway/built-server.mjs";
import { closingAfter } from "../embedded/measure.mjs";
import { scaled } from "../load.mjs";
import { startServer } from "../server.mjs";

const SESSIONS = scaled(20);
const SETTLE_MS = scaled(10_000);
const WINDOW_MS = scaled(20_000);
const COMMAND = { tool_name: "Bash", tool_use_id: "1", tool_input: { command: "cat | cat | cat | cat" } };

export const method = `the CPU time of a server that watches ${SESSIONS} sessions of 10 processes each: an agent, four helpers and a
command of five. It is taken over ${WINDOW_MS} ms, ${SETTLE_MS} ms after the last hook, beside that of an empty server in the same window.
A third watches the same sessions with the guard on. All have pacing on. At work, each session has a running turn and is within its command.`;

function startAgent(dataDirs) {
  const child = fork(new URL("stand-in.mjs", import.meta.url), [CLI, ...dataDirs], { env: BARE_ENVIRONMENT });
  return {
    async send(event) {
      child.send(event);
      const [replies] = await once(child, "message");
      for (const reply of replies) if (reply !== "{}\n") throw new Error(`A hook said: ${reply}`);
    },
    close: () => child.disconnect(),
  };
}

async function measure(sessions, servers, running) {
  await sleep(SETTLE_MS);
  const before = await Promise.all(servers.map((server) => server.cpuMs()));
  await sleep(WINDOW_MS);
  const after = await Promise.all(servers.map((server) => server.cpuMs()));
  const statuses = await Promise.all(servers.slice(0, 2).map((server) => server.call("GET", "/v1/status")));
  for (const status of statuses)
    if (status.running !== running) throw new Error(`${status.running} turns run, where ${running} should.`);
  if (statuses[1].hosts[0].guard?.isShort !== false) throw new Error("The guard is off, or the host is not calm.");
  const [watching, guarding, empty] = after.map((ms, index) =>
    Number((((ms - before[index]) / WINDOW_MS) * 100).toFixed(2)),
  );
  const [above, added] = [watching - empty, guarding - watching].map((share) => Number(share.toFixed(2)));
  return { sessions, "% of a core": watching, empty, above, "the guard adds": added };
}

export const run = () =>
  closingAfter(async (keep) => {
    const servers = [keep(await startServer([])), keep(await startServer([])), keep(await startServer([]))];
    await servers[1].call("PATCH", "/v1/settings", { memory: { guard: true } });
    const dataDirs = servers.slice(0, 2).map(({ dataDir }) => dataDir);
    const agents = Array.from({ length: SESSIONS }, () => keep(startAgent(dataDirs)));
    const sendAll = async (...events) => {
      for (const agent of agents) for (const event of events) await agent.send(event);
    };
    await sendAll({ hook_event_name: "UserPromptSubmit" }, { hook_event_name: "PreToolUse", ...COMMAND });
    // Only now, so that no prompt has waited for room.
    for (const server of servers) await server.call("PATCH", "/v1/settings", { paceByHostLoad: true });
    const atWork = await measure("at work", servers, SESSIONS);
    await sendAll({ hook_event_name: "PostToolUse", ...COMMAND }, { hook_event_name: "Stop" });
    return [atWork, await measure("idle", servers, 0)];
  });
