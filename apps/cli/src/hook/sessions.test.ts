import { existsSync, mkdirSync } from "node:fs";
import { basename, join } from "node:path";
import { profileOf } from "@turngate/agents/profile";
import { processes } from "@turngate/host";
import { describe } from "vitest";
import { startAgent } from "../testing/agent.ts";
import { test, until } from "../testing/sandbox.ts";

const MIB = 2 ** 20;
/** Writes its pid to the file `name`, and holds the memory until that file is gone. */
const hold = (name, mib) =>
  `perl -e '$held = "x"; $held x= ${mib} * 2**20; open F, ">${name}"; print F $$; close F; select undef, undef, undef, 0.1 while -e "${name}"'`;

const sessionsOf = async (box) => (await box.api("GET", "/v1/status?fresh=true")).hosts[0].sessions;
const toolsOf = async (box) => (await box.turns()).filter(({ kind }) => kind === "tool");
const processIn = (box, name) =>
  until(() => existsSync(join(box.dir, name)) && processes.identify(Number(box.read(name))));

describe.concurrent("a session", () => {
  test("case 122: one conversation in three terminals is three sessions, which work one at a time", async ({
    box,
    expect,
  }) => {
    await box.serve("--max-running", "1");
    const [a, b, c] = [1, 2, 3].map(() => startAgent(box, "claude").session("same"));
    const statesAre = (...states) =>
      expect.poll(async () => (await box.turns()).map(({ state }) => state)).toEqual(states);
    await a.prompt();
    const second = b.prompt();
    await statesAre("running", "waiting");
    const third = c.prompt();
    await statesAre("running", "waiting", "waiting");
    expect(new Set((await box.turns()).map(({ label }) => label)).size).toBe(3);
    await c.stop();
    await statesAre("running", "waiting", "waiting");
    await a.stop();
    await second;
    expect(third.isDone()).toBe(false);
    // A question that nobody answers does not hold up the same conversation elsewhere.
    await b.send("PermissionRequest");
    await third;
  });

  test("case 123: a process that comes and goes during a question does not use up the command's room", async ({
    box,
    expect,
  }) => {
    await box.serve("--max-tools", "1");
    const agent = startAgent(box, "claude");
    const [a, b] = [agent.session("a"), startAgent(box, "gemini").session("b")];
    await Promise.all([a.prompt(), b.prompt()]);
    await a.before("npm test");
    await a.send("PermissionRequest");
    const other = b.before("make");
    const statusLine = agent.run(`: npm exec status-line; ${hold("status", 1)}`);
    await until(async () => (await sessionsOf(box)).some(({ commands }) => commands.length === 1));
    statusLine.kill();
    await agent.run("rm status");
    await until(async () => (await sessionsOf(box)).every(({ commands }) => commands.length === 0));
    const real = agent.run(hold("real", 60));
    await until(async () => (await toolsOf(box))[0].peakBytes > 60 * MIB);
    expect(other.isDone()).toBe(false);
    await agent.run("rm real");
    await real;
    await a.after("npm test");
    await other;
  });

  test("case 127: a command that the list calls light is learned like any other, and can be forgotten", async ({
    box,
    expect,
  }) => {
    await box.serve();
    const agent = startAgent(box, "claude");
    const a = agent.session("a");
    await a.prompt();
    await a.before("git push");
    const push = agent.run(hold("suite", 510));
    await until(async () => (await sessionsOf(box))[0].commands[0]?.bytes > 500 * MIB);
    await agent.run("rm suite");
    await push;
    await a.after("git push");
    const { name } = await until(async () =>
      (await box.api("GET", "/v1/profiles")).profiles.find(({ weight }) => weight === "heavy"),
    );
    expect(await toolsOf(box)).toEqual([]);
    await a.before("git push origin main");
    expect(await toolsOf(box)).toMatchObject([{ state: "running", profile: name }]);
    await box.api("DELETE", `/v1/profiles/${encodeURIComponent(name)}`);
    await a.before("git push --force");
    expect(await toolsOf(box)).toHaveLength(1);
  });

  test("what 0.2 learned in heavy-commands.json is carried into the store", async ({ box, expect }) => {
    mkdirSync(box.dataDir);
    box.write("data/heavy-commands.json", JSON.stringify([[profileOf(["./nightly.sh"], box.dir), Date.now()]]));
    const first = await box.serve();
    expect(existsSync(join(box.dataDir, "heavy-commands.json"))).toBe(false);
    first.child.kill("SIGKILL");
    await first.done;
    await box.serve();
    const a = startAgent(box, "claude").session("a");
    await a.before("./nightly.sh");
    expect(await toolsOf(box)).toHaveLength(1);
  });

  test.for([
    ["left to the agent", (script) => script],
    ["orphaned by its shell", (script) => `(${script} >/dev/null 2>&1 &)`],
    ["orphaned in a session of its own", (script) => `(setsid ${script} >/dev/null 2>&1 &)`],
  ])("case 128: a build in the background, %s, holds its room until it ends", async ([, start], { box, expect }) => {
    await box.serve("--max-tools", "1");
    const agent = startAgent(box, "claude");
    const a = agent.session("a");
    await a.prompt();
    await a.before("make one");
    agent.run(
      start(
        `perl -e 'open F, ">one"; print F $$; close F; select undef, undef, undef, 0.001 while -e "one" and $held .= "x" x 10000'`,
      ),
    );
    await processIn(box, "one");
    await a.after("make one");
    await a.stop();
    await a.prompt();
    const second = a.before("make two");
    await expect.poll(() => toolsOf(box)).toMatchObject([{ state: "running" }, { state: "waiting" }]);
    await agent.run("rm one");
    await second;
    expect((await toolsOf(box))[0].outcome).toBe("completed");
  });

  test("case 130: idle agents are shown with all that they hold, and clean ends only what a dead one left", async ({
    box,
    expect,
  }) => {
    const server = await box.serve();
    const agents = [];
    for (const name of ["one", "two"]) {
      const agent = startAgent(box, "claude");
      agent.run(`exec ${hold(`${name}-mcp`, 40)}`);
      await processIn(box, `${name}-mcp`);
      const session = agent.session(name);
      await session.prompt();
      await session.before("npm run dev");
      await agent.run(`(${hold(`${name}-dev`, 80)} >/dev/null 2>&1 &)`);
      await processIn(box, `${name}-dev`);
      await session.after("npm run dev");
      await session.stop();
      agents.push(agent);
    }
    const about = (mib) => ({
      bytes: expect.toSatisfy((bytes) => bytes > mib * MIB && bytes < (mib + 20) * MIB),
      ageMs: expect.any(Number),
    });
    const idle = {
      state: "idle",
      project: basename(box.dir),
      helpers: [about(40)],
      commands: [{ ...about(80), name: expect.stringMatching(/^npm run dev/) }],
    };
    await expect.poll(() => sessionsOf(box)).toMatchObject([idle, idle]);
    expect((await box.api("GET", "/v1/status?fresh=true")).hosts[0].unowned.bytes).toBeGreaterThan(0);

    server.child.kill("SIGKILL");
    await server.done;
    await box.serve();
    await sessionsOf(box);
    agents[0].child.kill("SIGKILL");
    const dead = await until(async () => (await sessionsOf(box)).find(({ state }) => state === "ended"));
    expect(dead).toMatchObject({ threadId: "one", leftovers: [about(80), about(40)] });
    const all = await Promise.all(["one-mcp", "one-dev", "two-mcp", "two-dev"].map((name) => processIn(box, name)));
    const asked = [...dead.leftovers.map(({ pid }) => pid), all[2].pid, all[3].pid];
    expect((await box.api("POST", "/v1/leftovers/clean", { pids: asked })).pids).toHaveLength(2);
    await expect.poll(() => Promise.all(all.map(processes.isAlive))).toEqual([false, false, true, true]);
    await expect.poll(() => sessionsOf(box)).toMatchObject([{ threadId: "two" }]);
  });

  test("case 130: a server that a hook starts is no part of that session", async ({ box, expect }) => {
    mkdirSync(box.dataDir);
    box.write("data/server.port", "0");
    try {
      await startAgent(box, "claude").session("a").send("SessionStart");
      expect(await sessionsOf(box)).toMatchObject([{ state: "idle", helpers: [], commands: [], leftovers: [] }]);
    } finally {
      await box.cli("stop");
    }
  });

  test("case 135: a tool's id may be of any length, and a command that outlasts the answer completes", async ({
    box,
    expect,
  }) => {
    await box.serve();
    const agent = startAgent(box, "codex");
    const a = agent.session("a");
    await a.prompt();
    await a.before("cargo build", { tool_use_id: "x".repeat(405) });
    agent.run(hold("build", 1));
    await processIn(box, "build");
    await a.stop();
    expect(await toolsOf(box)).toMatchObject([{ state: "running" }]);
    await agent.run("rm build");
    await expect.poll(() => toolsOf(box)).toMatchObject([{ outcome: "completed" }]);
  });

  test("a forced tool's command is killed, and its agent is not", async ({ box, expect }) => {
    await box.serve();
    const agent = startAgent(box, "claude");
    const a = agent.session("a");
    await a.before("make");
    const make = agent.run(`${hold("make", 1)}; :`);
    const tool = await until(async () => (await toolsOf(box)).find(({ peakBytes }) => peakBytes > 0));
    await box.cli("force-stop", tool.id);
    await make;
    await a.after("make");
    expect(await box.turns()).toMatchObject([
      { state: "running" },
      { outcome: "cancelled", endReason: { code: "forced" } },
    ]);
  });

  test("that `pid` names is watched between turns, and dies only when all its threads are forced", async ({
    box,
    expect,
  }) => {
    await box.serve();
    const resident = box.spawn("sh", ["-c", `exec ${hold("resident", 40)}`]);
    const { pid } = await processIn(box, "resident");
    for (const threadId of ["a", "b"])
      await box.api("POST", "/v1/turns", { id: threadId, threadId, pid, leaseMs: 600_000 });
    await until(async () => (await box.api("GET", "/v1/turns/a")).peakBytes > 20 * MIB);
    await box.api("POST", "/v1/turns/a/finish", {});
    await box.api("POST", "/v1/turns/b/force-stop", {});
    await box.api("POST", "/v1/turns/b/finish", {});
    expect(await sessionsOf(box)).toMatchObject([
      { state: "idle", pid },
      { state: "idle", pid },
    ]);
    expect(await box.api("POST", "/v1/threads/a/force-stop", {})).toEqual({ threadId: "a", changed: 1 });
    expect((await resident.done).signal).toBe("SIGKILL");
    await expect.poll(() => sessionsOf(box)).toEqual([]);
    await expect(box.api("POST", "/v1/turns", { pid })).rejects.toThrow("names no living process");
  });
});
