import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { agentNamed } from "@turngate/agents";
import { describe, expect } from "vitest";
import { hookScript, startAgent } from "../testing/agent.ts";
import { CLI, test, until } from "../testing/sandbox.ts";

const GO_ON = { code: 0, stdout: "{}\n" };

describe.concurrent("an agent's prompts", () => {
  test("take turns, oldest first, and an idle agent holds no slot", async ({ box }) => {
    await box.serve("--max-running", "1");
    const a = startAgent(box, "claude").session("a");
    const b = startAgent(box, "gemini").session("b");
    const c = startAgent(box, "codex", { args: ["exec"] }).session("c");
    expect(await a.prompt()).toMatchObject(GO_ON);
    const second = b.prompt();
    const { id } = await b.is("waiting");
    const third = c.prompt();
    await c.is("waiting");
    expect(second.isDone()).toBe(false);

    await a.stop();
    expect((await second).stderr).toContain(`1 of 1 running · turngate start-now ${id.slice(0, 10)}`);
    expect(third.isDone()).toBe(false);
    await box.api("POST", `/v1/turns/${(await c.is("waiting")).id}/start-now`);
    expect(await third).toMatchObject(GO_ON);
    await Promise.all([b.stop(), c.stop()]);
    expect(await box.turns()).toMatchObject([
      { threadId: "a", profile: "claude", priority: "interactive", outcome: "completed" },
      { threadId: "b", profile: "gemini", priority: "interactive", outcome: "completed" },
      { threadId: "c", profile: "codex", priority: "normal", outcome: "completed" },
    ]);
    expect(JSON.stringify(await box.api("GET", `/v1/turns/${id}`))).not.toContain("secret");
  });

  test("leave the line with their hook, and are dropped when the operator cancels them", async ({ box }) => {
    await box.serve();
    await box.api("PATCH", "/v1/settings", { paused: true });
    const a = startAgent(box, "claude").session("a");
    const escaped = a.prompt();
    await a.is("waiting");
    escaped.kill();
    expect(await a.is("ended")).toMatchObject({ outcome: "cancelled" });

    const removed = a.prompt();
    await box.api("POST", `/v1/turns/${(await a.is("waiting")).id}/cancel`);
    expect(JSON.parse((await removed).stdout)).toMatchObject({ decision: "block" });

    await box.api("PATCH", "/v1/settings", { paused: false });
    await a.prompt();
    await box.api("POST", `/v1/turns/${(await a.is("running")).id}/cancel`);
    expect(JSON.parse((await a.before("ls")).stdout).hookSpecificOutput.permissionDecision).toBe("deny");
  });

  test("end with no hook, by the agent's own record or its death", async ({ box }) => {
    await box.serve();
    const gemini = startAgent(box, "gemini");
    const [a, b, c] = [
      startAgent(box, "claude").session("a"),
      startAgent(box, "codex").session("b"),
      gemini.session("c"),
    ];
    const ending = () =>
      `${JSON.stringify({ timestamp: new Date(), type: "event_msg", payload: { type: "task_complete", error: {} } })}\n`;
    // What the prompt before left there ends nothing.
    a.record("idle");
    box.write("b.jsonl", ending());
    await Promise.all([a.prompt(), b.prompt(), c.prompt()]);
    gemini.child.kill("SIGKILL");
    expect(await c.is("ended")).toMatchObject({ outcome: "failed" });
    expect((await box.turns()).filter(({ state }) => state === "running")).toHaveLength(2);

    a.record("idle");
    box.write("b.jsonl", `${"x".repeat(1_000_000)}\n${ending()}{"half a line`);
    expect(await a.is("ended")).toMatchObject({ outcome: "cancelled" });
    expect(await b.is("ended")).toMatchObject({ outcome: "failed" });
  });

  test("end when Gemini CLI notes that the request was cancelled", async ({ box }) => {
    await box.serve();
    const a = startAgent(box, "gemini").session("a");
    const message = (type, content) => JSON.stringify({ id: `of-${type}`, timestamp: new Date(), type, content });
    // The reply whose command was interrupted is written once more, after the note.
    const reply = message("gemini", "Working.");
    const cancellation = () =>
      `${reply}\n${message("info", "Request cancelled.")}\n${reply}\n${message("user", [])}\n{"$rewindTo":"cbbdc9ff"}\n`;
    await a.prompt();
    box.write("a.jsonl", `${message("gemini", "Request cancelled.")}\n`);
    // A prompt makes the server look at once.
    await a.prompt();
    expect(await a.turns()).toMatchObject([{ state: "running" }]);
    box.write("a.jsonl", cancellation());
    expect(await a.is("ended")).toMatchObject({ outcome: "cancelled" });
  });

  test("lend their slot while a person is asked", async ({ box }) => {
    await box.serve("--max-running", "1");
    const [a, b] = [startAgent(box, "claude").session("a"), startAgent(box, "gemini").session("b")];
    await a.prompt();
    await a.send("PermissionRequest", { tool_name: "Edit" });
    await b.prompt();
    await b.send("Notification", { notification_type: "ToolPermission" });
    expect(await box.turns()).toMatchObject([{ state: "suspended" }, { state: "suspended" }]);
    a.record("busy");
    await a.is("running");
    await b.after("ls");
    await b.is("running");
  });

  test("share a turn with their subagents and with messages typed meanwhile", async ({ box }) => {
    await box.serve("--max-running", "1");
    const [a, b] = [startAgent(box, "claude").session("a"), startAgent(box, "codex").session("b")];
    await a.prompt();
    await a.prompt();
    a.record("busy");
    await a.stop({ background_tasks: [] });
    const next = b.prompt();
    await b.is("waiting");
    await a.before("ls");
    await a.stop({ background_tasks: [{ id: "s", type: "subagent", status: "running" }] });
    a.record("idle");
    await a.before("ls", { agent_id: "s" });
    expect(await a.turns()).toMatchObject([{ state: "running" }]);
    await a.send("SubagentStop", { agent_id: "s" });
    await next;
    await b.prompt({ agent_id: "t" });
    await b.stop();
    expect(await b.turns()).toMatchObject([{ state: "running" }]);

    // Work that goes on after its turn waits for another.
    const late = a.before("ls", { agent_id: "u" });
    await a.is("waiting");
    await b.send("SubagentStop", { agent_id: "t" });
    expect(await late).toMatchObject(GO_ON);
  });

  test("are threads of their own under a shared daemon, which no force-stop kills", async ({ box }) => {
    await box.serve();
    const first = await box.job("first terminal");
    const daemon = startAgent(box, "codex", { args: ["app-server"], env: { TURNGATE_TURN_ID: first.id } });
    const [a, b] = [daemon.session("a"), daemon.session("b")];
    await Promise.all([a.prompt(), b.prompt()]);
    await box.api("PATCH", "/v1/settings", { stopGraceMs: 0 });
    await box.api("POST", `/v1/turns/${(await a.is("running")).id}/force-stop`);
    await a.is("ended");
    expect(await b.is("running")).toMatchObject({ parentId: null, priority: "interactive" });
    await b.send("Interrupt");
    expect(await b.is("ended")).toMatchObject({ outcome: "cancelled" });
  });

  test("do not wait for the slot of the run or the agent that started them", async ({ box }) => {
    await box.serve("--max-running", "1");
    const outer = await box.job("outer");
    await outer.running();
    const a = startAgent(box, "claude", { args: ["-p"], env: { TURNGATE_TURN_ID: outer.id } }).session("a");
    await a.prompt();
    await a.stop();
    expect(await box.turns()).toMatchObject([{ id: outer.id, state: "running" }]);
    await outer.release();

    const agent = startAgent(box, "claude");
    const b = agent.session("b");
    await b.prompt();
    await b.before("./review.sh");
    box.write(
      "inner.cjs",
      `require("child_process").execSync(${JSON.stringify(hookScript("gemini"))}, { stdio: "inherit" })`,
    );
    await agent.run(`"${process.execPath}" inner.cjs`, '{"session_id":"inner","hook_event_name":"BeforeAgent"}');
    const inner = (await box.turns()).find(({ threadId }) => threadId === "inner");
    expect(inner).toMatchObject({ parentId: (await b.is("running")).id, attempt: 1 });
  });

  test.skipIf(process.platform !== "linux")("take no turn of `run` in a terminal, once wired", async ({ box }) => {
    await box.serve();
    mkdirSync(join(box.dir, ".claude"));
    chmodSync(box.write("claude", '#!/bin/sh\necho "turn=$TURNGATE_TURN_ID."'), 0o755);
    const inTerminal = async (args) =>
      (await box.spawn("script", ["-qec", `"${process.execPath}" "${CLI}" run -- ./claude ${args}`, "/dev/null"]).done)
        .stdout;
    expect(await inTerminal("")).not.toContain("turn=.");
    box.write(".claude/settings.json", '{"hooks":{"Stop":[{"hooks":[{"command":"turngate hook claude"}]}]}}');
    expect(await inTerminal("")).toContain("turn=.");
    expect(await inTerminal("-p hello")).not.toContain("turn=.");
    expect(await box.turns()).toHaveLength(2);
  });

  for (const signal of ["SIGKILL", "SIGTERM"]) {
    test(`keep their places through a restart after ${signal}`, async ({ box }) => {
      const server = await box.serve("--max-running", "1");
      const dying = startAgent(box, "gemini");
      await dying.session("a").prompt();
      // With the server's address given, a slow restart cannot make the hook start a server that nobody would stop.
      const env = { TURNGATE_URL: box.url, TURNGATE_TOKEN: box.read("data/client.token") };
      const b = startAgent(box, "claude", { env }).session("b");
      const waiting = b.prompt();
      const { id } = await b.is("waiting");
      server.child.kill(signal);
      await server.done;
      await box.serve("--port", new URL(env.TURNGATE_URL).port);
      expect(await box.turns()).toMatchObject([{ state: "running" }, { id, state: "waiting" }]);
      dying.child.kill("SIGKILL");
      expect(await waiting).toMatchObject(GO_ON);
      await b.stop();
      expect(await b.turns()).toMatchObject([{ id, outcome: "completed" }]);
    });
  }

  test("are gated by OpenCode's plugin", async ({ box }) => {
    await box.serve("--max-running", "1");
    const toasts = [];
    const client = { tui: { showToast: async ({ body }) => toasts.push(body.message) } };
    const load = async (file, command) => {
      const { Turngate } = await import(
        pathToFileURL(box.write(file, agentNamed("opencode").config.wiring.plugin(command))).href
      );
      return Turngate({ client, directory: box.dir });
    };
    const hooks = await load("plugin.mjs", [process.execPath, CLI, "hook", "opencode", "--data-dir", box.dataDir]);
    const emit = (type, properties) => hooks.event({ event: { type, properties } });
    await hooks["chat.message"]({ sessionID: "a" });
    await emit("session.created", { info: { id: "child", parentID: "a" } });
    await hooks["chat.message"]({ sessionID: "child" });
    await emit("session.idle", { sessionID: "child" });
    const second = hooks["chat.message"]({ sessionID: "b" });
    await until(() => toasts.filter((toast) => toast.includes("start-now")).length > 1);
    await emit("session.error", { sessionID: "a", error: { name: "APIError" } });
    await emit("session.idle", { sessionID: "a" });
    await second;
    expect(await box.turns()).toMatchObject([
      { threadId: "a", outcome: "failed" },
      { threadId: "b", state: "running" },
    ]);
    void emit("session.idle", { sessionID: "b" });
    await hooks.dispose();
    expect(await box.turns()).toMatchObject([{ threadId: "a" }, { threadId: "b", outcome: "completed" }]);

    const uninstalled = await load("gone.mjs", [join(box.dir, "gone")]);
    for (const sessionID of ["c", "d"]) await uninstalled["chat.message"]({ sessionID });
    expect(toasts.filter((toast) => toast.includes("not gated"))).toHaveLength(1);
  });
});

describe.concurrent("a hook", () => {
  test("lets the agent go on, with one notice, when no server can start", async ({ box }) => {
    box.write("data", "not a folder");
    const a = startAgent(box, "claude").session("a");
    const first = await a.prompt();
    expect(first.code).toBe(0);
    expect(JSON.parse(first.stdout)).toEqual({ systemMessage: expect.stringMatching(/not gating.*data/) });
    expect(await a.before("npm test")).toMatchObject(GO_ON);
    expect(await a.prompt()).toMatchObject(GO_ON);
  });

  test("starts the server when none runs", async ({ box }) => {
    const a = startAgent(box, "codex").session("a");
    await a.send("SessionEnd");
    expect(existsSync(box.dataDir)).toBe(false);
    mkdirSync(box.dataDir);
    box.write("data/server.port", "0");
    try {
      expect(await a.prompt()).toMatchObject(GO_ON);
      expect(await a.turns()).toMatchObject([{ state: "running" }]);
    } finally {
      await box.cli("stop");
    }
  });

  test("never drops a prompt over bad input", async ({ box }) => {
    await box.serve();
    const agent = startAgent(box, "codex");
    expect(await agent.run(hookScript("codex"), "{ a secret")).toMatchObject({ code: 1, stdout: "" });
    expect(await agent.run(hookScript("nobody"), "{}")).toMatchObject({ code: 1, stdout: "" });
    expect(await agent.run(hookScript("codex"), '\ufeff{"hook_event_name":"New"}\r\n')).toMatchObject(GO_ON);
    expect((await agent.session("x".repeat(300)).prompt()).stdout).toMatch(/systemMessage.*session/);
    execFileSync("mkfifo", [join(box.dir, "a.jsonl")]);
    const a = agent.session("a");
    await a.prompt();
    expect(await a.prompt()).toMatchObject(GO_ON);
  });
});
