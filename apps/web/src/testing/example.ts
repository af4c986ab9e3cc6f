import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import type { Status } from "@turngate/contracts";
import { expect, onTestFinished } from "vitest";
import { processes } from "../../../../packages/host/src/index.ts";
import type { TestServer } from "./server.ts";
import { submit } from "./turns.ts";

/** A shell in a group of its own, which is killed with all that it started when the test ends. */
export function startShell(script: string): ChildProcessWithoutNullStreams {
  const child = spawn("/bin/sh", ["-c", script], { detached: true });
  onTestFinished(() => {
    try {
      process.kill(-(child.pid as number), "SIGKILL");
    } catch {
      // It has ended.
    }
  });
  return child;
}

/** An open session of a stand-in agent, whose events are reported as its hooks would. */
export async function openAgent(server: TestServer, title: string, project: string) {
  const child = startShell("while read -r _; do sleep 300 & echo; done");
  const identity = await processes.identify(child.pid as number);
  const source = { agent: "claude", title, project, threadId: project, process: identity, agentProcess: identity };
  const tell = (type: string, id = `${project}-${type}`, rest = {}) =>
    server.api("POST", "/v1/sessions/events", { type, id, source, ...rest });
  await tell("open");
  async function run(label: string) {
    await tell("tool-start", undefined, { callId: label, command: { profile: label, label, weight: "heavy" } });
    child.stdin.write("\n");
    await once(child.stdout, "data");
  }
  return { child, tell, run };
}

/**
 * A machine with something of every kind. "review" has ended after a wait, with a request and a measured process, and
 * "deploy" has failed. The agents in "shop" and "blog" and the turn "index" run, and "urgent" has passed the cap. The agent in
 * "api" waits, as do "summary" and "digest", and the agent in "docs" is idle.
 */
export async function workedExample(server: TestServer) {
  await server.api("PATCH", "/v1/settings", {
    maxRunningTurns: 1,
    paceByHostLoad: true,
    cpu: { forecast: false },
    tenants: { acme: { weight: 3, maxConcurrent: 2 } },
    providers: { local: { maxConcurrent: 4, inputPricePerMillion: 2 } },
  });
  const finish = (id: string, body = {}) => server.api("POST", `/v1/turns/${id}/finish`, body);
  const shared = { tenant: "acme", provider: "local" };
  const { pid } = startShell("read -r _");
  await submit(server, "deploy", { id: "review", label: "review", threadId: "pull-41", profile: "reviews", ...shared });
  await finish("deploy", { outcome: "failed" });
  await server.api("POST", "/v1/turns/review/renew", { pid });
  await submit(server, { id: "ask", label: "ask", kind: "request", parentId: "review", provider: "local" });
  await finish("ask", { usage: { inputTokens: 12_000, cachedInputTokens: 9000, outputTokens: 345 } });
  await expect.poll(async () => (await server.api("GET", "/v1/turns/review")).peakBytes).toBeGreaterThan(0);
  await finish("review", { usage: { inputTokens: 1500, outputTokens: 20 } });

  await server.api("PATCH", "/v1/settings", { maxRunningTurns: 3 });
  await submit(server, { id: "index", label: "index", memoryBytes: 2 ** 31, ...shared });
  const agents = {
    shop: await openAgent(server, "Claude Code", "shop"),
    blog: await openAgent(server, "Codex", "blog"),
    api: await openAgent(server, "Gemini CLI", "api"),
    docs: await openAgent(server, "Claude Code", "docs"),
  };
  await agents.shop.tell("prompt");
  await agents.shop.run("npm test");
  await agents.blog.tell("prompt");
  await agents.blog.tell("asking");
  await submit(server, { id: "urgent", label: "urgent", startNow: true });
  await agents.api.tell("prompt");
  await submit(
    server,
    { id: "summary", label: "summary", memoryBytes: 2 ** 30, ...shared },
    { id: "digest", label: "digest", tenant: "beta" },
  );
  const commands = async () =>
    (await server.api<Status>("GET", "/v1/status?fresh=true")).hosts[0]?.sessions.flatMap((each) => each.commands);
  await expect.poll(commands).toMatchObject([{ name: "npm test" }]);
  return agents;
}

/** The address of each page of the worked example but the Timeline, with a text that shows once it has loaded. */
export const EXAMPLE_PAGES = [
  ["", "In no session"],
  ["history", "deploy"],
  ["turns/review", /^ask$/],
  ["turns/summary", "Change priority"],
  ["turns/index", "Force stop"],
  ["threads/api", "Remove"],
  ["report", "Narrowest limit"],
  ["settings", "Add limit"],
] as const;
