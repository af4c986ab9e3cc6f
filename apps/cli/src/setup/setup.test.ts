import * as fs from "node:fs";
import { join } from "node:path";
import { AGENTS } from "@turngate/agents";
import { expect } from "vitest";
import { CODEX_TRUST, GEMINI_BY_KEY, save } from "../testing/agent-files.ts";
import { test } from "../testing/sandbox.ts";

/** All that is in the home folder, the data directory aside. */
function snapshot(home) {
  const names = fs.readdirSync(home, { recursive: true }).filter((name) => !/^data\b/.test(name));
  return Object.fromEntries(
    names.map((name) => {
      const stats = fs.lstatSync(join(home, name));
      return [name, [stats.mode, stats.isFile() && fs.readFileSync(join(home, name), "latin1")]];
    }),
  );
}

test("setup wires every agent, a repeat changes nothing, and removal gives back every byte", async ({ box }) => {
  save(box.dir, {
    "dotfiles/claude.json":
      '\ufeff{\r\n\t// mine\r\n\t"env": {"ANTHROPIC_BASE_URL": "http:\\/\\/127.0.0.1:1"},\r\n\t"statusLine": {"command": "mine"},\r\n\t"hooks": {"Stop": [{"hooks": [{"command": "mine"}]},], "SessionEnd": [ ]},\r\n}',
    "codex/config.toml":
      "model_provider = 'm'\r\n[model_providers.m] # mine\r\nbase_url = 'http://127.0.0.1:2/v1' # here\r\n" +
      CODEX_TRUST,
    ".gemini/settings.json": GEMINI_BY_KEY,
    ".claude/other": "",
    ".pi/agent/settings.json": '{ "defaultProvider": "mine" }',
    ".pi/agent/models.json": '{ "providers": { "mine": { "baseUrl": "http://127.0.0.1:5/v1" } } }',
  });
  fs.symlinkSync("../dotfiles/claude.json", join(box.dir, ".claude/settings.json"));
  fs.chmodSync(join(box.dir, "dotfiles/claude.json"), 0o640);
  const env = {
    CODEX_HOME: join(box.dir, "codex"),
    GOOGLE_GEMINI_BASE_URL: "http://127.0.0.1:3",
    ANTHROPIC_BASE_URL: "http://127.0.0.1:4/v1",
  };
  const setup = (...args) => box.start(["setup", ...AGENTS.map(({ name }) => name), ...args], env).done;
  const before = snapshot(box.dir);

  expect((await setup("--dry-run", "--gateway")).stdout).toContain("would add hooks.UserPromptSubmit: {");
  expect(fs.existsSync(box.dataDir)).toBe(false);
  expect(snapshot(box.dir)).toEqual(before);

  save(box.dir, { "data/server.port": "0" });
  const first = await setup("--gateway");
  expect(first).toMatchObject({ code: 0, stderr: "" });
  expect(first.stdout).toMatch(/Your status line is kept.*trust the new hooks.*Started the server.*Turned pacing on/s);
  expect(await box.api("GET", "/v1/settings")).toMatchObject({
    paceByHostLoad: true,
    providers: {
      anthropic: { upstream: "http://127.0.0.1:1" },
      m: { upstream: "http://127.0.0.1:2/v1" },
      gemini: { upstream: "http://127.0.0.1:3" },
      mine: { upstream: "http://127.0.0.1:5/v1" },
      "anthropic-2": { upstream: "http://127.0.0.1:4/v1" },
    },
  });
  expect(box.read("dotfiles/claude.json")).toContain(`"${box.url}/gateway/anthropic"`);
  expect(box.read("dotfiles/claude.json")).not.toMatch(/[^\r]\n/);
  expect(box.read("codex/config.toml")).toContain(`base_url = "${box.url}/gateway/m/v1" # here`);
  expect(box.read(".gemini/.env")).toBe(
    `GEMINI_API_HEADERS_TIMEOUT_MS="86400000"\nGOOGLE_GEMINI_BASE_URL="${box.url}/gateway/gemini"\n`,
  );
  expect(JSON.parse(box.read(".config/opencode/opencode.json")).provider.anthropic.options).toEqual({
    baseURL: `${box.url}/gateway/anthropic-2/v1`,
    headerTimeout: false,
  });
  expect(JSON.parse(box.read(".gemini/settings.json")).hooks.BeforeAgent[0].hooks[0].timeout).toBe(86_400_000);
  expect(JSON.parse(box.read("codex/hooks.json")).hooks.UserPromptSubmit[0].hooks[0].timeout).toBe(86_400);

  const wired = snapshot(box.dir);
  expect((await setup("--gateway")).stdout.match(/already set up/g)).toHaveLength(AGENTS.length);
  expect(snapshot(box.dir)).toEqual(wired);

  expect(await setup("--remove")).toMatchObject({ code: 0, stderr: "" });
  expect(snapshot(box.dir)).toEqual(before);
});

test("a file that cannot be parsed is refused, and removal keeps edits made in between", async ({ box }) => {
  await box.serve();
  const broken = '{\n  "a": 1\n  "b": 2\n}';
  save(box.dir, { ".gemini/settings.json": broken, ".claude/settings.json": '{\n  "model": "a"\n}\n' });
  const { code, stderr } = await box.cli("setup", "gemini", "claude");
  expect([code, stderr]).toEqual([2, expect.stringContaining("settings.json: line 3: comma expected")]);
  expect(box.read(".gemini/settings.json")).toBe(broken);

  const settings = JSON.parse(box.read(".claude/settings.json"));
  settings.hooks.Stop[0].hooks.push({ command: "mine" });
  box.write(".claude/settings.json", JSON.stringify({ ...settings, model: "b", theme: "dark" }, null, 2));
  await box.cli("setup", "claude", "--remove");
  const kept = { model: "b", hooks: { Stop: [{ hooks: [{ command: "mine" }] }] }, theme: "dark" };
  expect(box.read(".claude/settings.json")).toBe(JSON.stringify(kept, null, 2));
});

test("the written command works with a bare environment, after an upgrade, and with turngate gone", async ({ box }) => {
  const dataDir = join(box.dir, "it's $HOME");
  await box.serve("--data-dir", dataDir);
  await box.cli("setup", "claude", "--data-dir", dataDir);
  const { statusLine, hooks } = JSON.parse(box.read(".claude/settings.json"));
  const run = async ({ command }, PATH = "/nowhere") => {
    const { child, done } = box.spawn("/bin/sh", ["-c", `cd /; ${command}`], {
      PATH,
      TURNGATE_DATA_DIR: "",
    });
    child.stdin.on("error", () => undefined).end("{}");
    const { code, stdout, stderr } = await done;
    expect([code, stderr]).toEqual([0, ""]);
    return stdout;
  };
  expect(await run(statusLine)).toBe("turngate: 0 running, 0 waiting\n");

  const launcher = join(dataDir, "turngate-launcher.sh");
  const moved = fs.readFileSync(launcher, "utf8").replaceAll("cli.cjs", "gone.js");
  fs.writeFileSync(launcher, moved.replace(/^PATH=.*/m, ""));
  save(box.dir, { "bin/turngate": '#!/bin/sh\necho "newer $*"', "bin/node": "" });
  for (const name of ["turngate", "node"]) fs.chmodSync(join(box.dir, "bin", name), 0o755);
  const [hook] = hooks.UserPromptSubmit[0].hooks;
  expect(await run(hook, join(box.dir, "bin"))).toBe("newer hook claude\n");

  expect(JSON.parse(await run(hook)).systemMessage).toContain("no longer installed");
  expect([await run(hook), await run(statusLine)]).toEqual(["", ""]);
  fs.rmSync(launcher);
  expect(await run(hook)).toBe("");
});

test("with TURNGATE_URL, setup wires the agents to that server and starts none", async ({ box }) => {
  await box.serve();
  const own = join(box.dir, "own");
  const env = { TURNGATE_DATA_DIR: own, TURNGATE_URL: box.url, TURNGATE_TOKEN: box.read("data/client.token") };
  const { code, stdout } = await box.start(["setup", "claude"], env).done;
  const files = fs.readdirSync(own).sort();
  await box.cli("stop", "--data-dir", own);
  expect([code, files]).toEqual([0, ["setup.json", "turngate-launcher.sh"]]);
  expect(fs.statSync(own).mode & 0o777).toBe(0o700);
  expect(stdout).toContain("TURNGATE_URL");
  expect(stdout).not.toContain("pacing");

  const { command } = JSON.parse(box.read(".claude/settings.json")).hooks.UserPromptSubmit[0].hooks[0];
  const hook = box.spawn("/bin/sh", ["-c", command], env);
  hook.child.stdin.end(JSON.stringify({ session_id: "a", cwd: box.dir, hook_event_name: "UserPromptSubmit" }));
  await hook.done;
  expect(await box.turns()).toMatchObject([{ threadId: "a" }]);

  const routed = await box.start(["setup", "claude", "--gateway"], env).done;
  expect(routed).toMatchObject({ code: 2, stderr: expect.stringContaining("TURNGATE_URL") });
});

test("doctor tells each agent's state, and names the fix", async ({ box }) => {
  await box.serve();
  const doctor = async () => {
    const { stdout } = await box.start(["doctor", "--json"], { PATH: "/nowhere" }).done;
    return Object.fromEntries(
      JSON.parse(stdout).agents.map(({ name, state, mends }) => [name, [state, ...mends].join(" ")]),
    );
  };
  save(box.dir, { ".gemini/settings.json": "{}" });
  await box.cli("setup", "claude", "codex", "copilot", "pi");
  expect(await doctor()).toEqual({
    claude: "wired",
    codex: "wired",
    copilot: "wired",
    pi: "wired",
    opencode: "not installed",
    gemini: expect.stringMatching(/^not set up.*"turngate setup gemini"/),
  });

  const { hooks } = JSON.parse(box.read(".claude/settings.json"));
  const env = { ANTHROPIC_BASE_URL: "http://127.0.0.1:1/gateway/anthropic" };
  save(box.dir, {
    ".claude/settings.json": JSON.stringify({ hooks: { ...hooks, Stop: [] }, env }),
    ".codex/config.toml": "[features]\nhooks = false\n",
    ".gemini/settings.json": "{",
    ".copilot/settings.json": '{ "disableAllHooks": true }',
  });
  fs.rmSync(join(box.dataDir, "turngate-launcher.sh"));
  expect(await doctor()).toMatchObject({
    claude: expect.stringMatching(/^broken.*incomplete.*cannot start turngate.*"turngate setup claude --gateway"/),
    codex: expect.stringContaining('Remove "hooks = false"'),
    copilot: expect.stringContaining("Remove disableAllHooks from settings.json"),
    gemini: expect.stringMatching(/^broken.*line 1/),
  });
});

test("calls that its files cannot route are left alone, with the reason", async ({ box }) => {
  save(box.dir, { ".env": "GEMINI_API_KEY=made-up\n", ".gemini/settings.json": GEMINI_BY_KEY });
  const env = { CLAUDE_CODE_USE_BEDROCK: "1", HTTP_PROXY: "http://127.0.0.1:1" };
  const { stdout } = await box.start(["setup", "claude", "codex", "gemini", "--gateway", "--dry-run"], env).done;
  expect(stdout).toMatch(/CLAUDE_CODE_USE_BEDROCK is set.*name no provider.*from ~\/.env.*set NO_PROXY/s);
  expect(stdout).not.toContain("/gateway/");
});
