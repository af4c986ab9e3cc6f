import { fork } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { BARE_ENVIRONMENT, CLI } from "../../trials/gateway/built-server.mjs";
import { closingAfter } from "../embedded/measure.mjs";
import { scaled } from "../load.mjs";
import { startServer } from "../server.mjs";

const SESSIONS = scaled(20);
const SETTLE_MS = scaled(10_000);
const WINDOW_MS = scaled(20_000);
const COMMAND = { tool_name: "Bash", tool_use_id: "1", tool_input: { command: "cat | cat | cat | cat" } };

export const method = `the CPU time of a server that watches ${SESSIONS} sessions of 10 processes each: an agent, four helpers and a
command of five. It is taken over ${WINDOW_MS} ms, ${SETTLE_MS} ms after the last hook, beside that of an empty server in the same window.
Both have pacing on. At work, each session has a running turn and is within its command.`;

function startAgent(dataDir) {
  const child = fork(new URL("stand-in.mjs", import.meta.url), [CLI, dataDir], { env: BARE_ENVIRONMENT });
  return {
    async send(event) {
      child.send(event);
      const [reply] = await once(child, "message");
      if (reply !== "{}\n") throw new Error(`A hook said: ${reply}`);
    },
    close: () => child.disconnect(),
  };
}

async function measure(sessions, servers, running) {
  await sleep(SETTLE_MS);
  const before = await Promise.all(servers.map((server) => server.cpuMs()));
  await sleep(WINDOW_MS);
  const after = await Promise.all(servers.map((server) => server.cpuMs()));
  const status = await servers[0].call("GET", "/v1/status");
  if (status.running !== running) throw new Error(`${status.running} turns run, where ${running} should.`);
  const [watching, empty] = after.map((ms, index) => Number((((ms - before[index]) / WINDOW_MS) * 100).toFixed(2)));
  return { sessions, "% of a core": watching, empty, above: Number((watching - empty).toFixed(2)) };
}

export const run = () =>
  closingAfter(async (keep) => {
    const servers = [keep(await startServer([])), keep(await startServer([]))];
    const agents = Array.from({ length: SESSIONS }, () => keep(startAgent(servers[0].dataDir)));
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
