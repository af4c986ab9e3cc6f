import { randomUUID } from "node:crypto";
import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { hookScript, startAgent } from "../testing/agent.ts";
import { CODEX_TRUST, GEMINI_BY_KEY, save } from "../testing/agent-files.ts";
import { test } from "../testing/sandbox.ts";

const [VENDOR, OTHER_VENDOR] = ["http://127.0.0.1:1", "http://127.0.0.1:2"];
const CODEX = `model_provider = "m"\n[model_providers.m]\nbase_url = "${VENDOR}/v1"\n`;
const PROMPT = JSON.stringify({ session_id: "s", hook_event_name: "UserPromptSubmit" });

const claudeEnv = (box) => JSON.parse(box.read(".claude/settings.json")).env;

async function route(box, names: string[], env = {}) {
  save(box.dir, { "data/server.port": "0" });
  const result = await box.start(["setup", ...names, "--gateway"], env).done;
  expect(result).toMatchObject({ code: 0, stderr: "" });
  // Setup turns pacing on, and on a busy machine that would hold back each prompt.
  await box.api("PATCH", "/v1/settings", { paceByHostLoad: false });
  return result.stdout;
}

/** Claude Code reads its address as it starts, and gives it to its hooks in place of the one that it was started with. */
function startClaude(box, env = {}, address = claudeEnv(box).ANTHROPIC_BASE_URL) {
  const agent = startAgent(box, "claude", { env });
  return async (event = PROMPT) =>
    JSON.parse((await agent.run(`ANTHROPIC_BASE_URL=${address} ${hookScript("claude")}`, event)).stdout);
}

async function takePort(url: string): Promise<void> {
  const other = createServer((socket) => socket.destroy()).listen(Number(new URL(url).port), "127.0.0.1");
  onTestFinished(() => void other.close());
  await once(other, "listening");
}

const stopped = (cause: RegExp) => ({ decision: "block", reason: expect.stringMatching(cause) });

test("case 98: with its port taken, the files follow the server, and open sessions are stopped", async ({ box }) => {
  const files = { ".codex/config.toml": CODEX + CODEX_TRUST, ".gemini/settings.json": GEMINI_BY_KEY };
  save(box.dir, files);
  await route(box, ["claude", "codex", "gemini", "opencode"]);
  const old = box.url;
  const [claude, codex] = [startClaude(box), startAgent(box, "codex").session("c")];
  await box.cli("stop");
  await takePort(old);

  expect(await claude()).toEqual(stopped(/is now at .* Restart Claude Code/));
  expect(JSON.parse((await codex.prompt()).stdout)).toEqual(stopped(/has moved to/));
  expect(await box.turns()).toMatchObject([{ outcome: "cancelled" }, { outcome: "cancelled" }]);
  for (const file of [
    ".claude/settings.json",
    ".codex/config.toml",
    ".gemini/.env",
    ".config/opencode/opencode.json",
  ]) {
    expect(box.read(file)).toContain(`${box.url}/gateway/`);
    expect(box.read(file)).not.toContain(old);
  }
  expect(await startClaude(box)()).toEqual({});
  expect((await startAgent(box, "codex").session("d").prompt()).stdout).toBe("{}\n");

  await box.cli("setup", "--remove");
  expect(box.read(".codex/config.toml")).toBe(files[".codex/config.toml"]);
});

test("case 98: a routed prompt is stopped when no server can start, or turngate is gone", async ({ box }) => {
  await route(box, ["claude"]);
  await box.cli("stop");
  box.write("data/moved-to-fleet", "");
  expect(await startClaude(box)()).toEqual(stopped(/not serving.*PostgreSQL/));
  expect(await startClaude(box, {}, OTHER_VENDOR)()).toEqual({ systemMessage: expect.stringContaining("not gating") });

  const launcher = join(box.dataDir, "turngate-launcher.sh");
  fs.writeFileSync(
    launcher,
    box
      .read("data/turngate-launcher.sh")
      .replaceAll("cli.cjs", "gone.js")
      .replace(/^PATH=.*/m, ""),
  );
  const hook = async (event: string) => {
    const { child, done } = box.spawn("/bin/sh", [launcher, "hook", "claude"], { PATH: "/nowhere" });
    child.stdin.end(event);
    return (await done).stdout;
  };
  expect(JSON.parse(await hook(PROMPT))).toEqual(stopped(/no longer installed.*ANTHROPIC_BASE_URL/));
  expect(await hook(PROMPT.replace("UserPromptSubmit", "Stop"))).not.toContain("block");
  box.write(".claude/settings.json", "{}");
  expect(await hook(PROMPT)).toBe("");
});

test("case 99: a session that was started for another vendor than the gateway's is stopped", async ({ box }) => {
  await route(box, ["claude", "opencode"], { ANTHROPIC_BASE_URL: VENDOR });
  const gateway = claudeEnv(box).ANTHROPIC_BASE_URL;
  // Each terminal has its own conversation, or a prompt would wait for the one before it.
  const newPrompt = () => JSON.stringify({ ...JSON.parse(PROMPT), session_id: randomUUID() });
  const startedFor = (ANTHROPIC_BASE_URL?: string) => startClaude(box, { ANTHROPIC_BASE_URL })(newPrompt());
  expect(await startedFor(OTHER_VENDOR)).toEqual(
    stopped(/to call http:..127.0.0.1:2, .* to http:..127.0.0.1:1,.*--settings/),
  );
  expect(await startedFor()).toEqual(stopped(/to call https:..api.anthropic.com/));
  await box.api("PATCH", "/v1/settings", { providers: { other: { upstream: OTHER_VENDOR } } });
  expect(await startedFor(`${box.url}/gateway/other/turns/a`)).toEqual(stopped(/to call http:..127.0.0.1:2,/));
  for (const same of [`${VENDOR}/`, gateway]) expect(await startedFor(same)).toEqual({});
  expect(await startClaude(box, { ANTHROPIC_BASE_URL: OTHER_VENDOR }, OTHER_VENDOR)()).toEqual({});

  const opencode = startAgent(box, "opencode", { env: { ANTHROPIC_BASE_URL: OTHER_VENDOR } });
  const { stdout } = await opencode.run(hookScript("opencode"), '{"type":"prompt","session":"o"}');
  expect(JSON.parse(stdout).refusal).toContain(`to call ${OTHER_VENDOR}`);
});

test("case 99: an address in the user's own file won over the shell before, and still does", async ({ box }) => {
  save(box.dir, { ".claude/settings.json": JSON.stringify({ env: { ANTHROPIC_BASE_URL: VENDOR } }) });
  await route(box, ["claude"]);
  expect(await startClaude(box, { ANTHROPIC_BASE_URL: OTHER_VENDOR })()).toEqual({});
});

test("case 100: Claude Code is told when the gateway leads to Anthropic, and what stays lost is named first", async ({
  box,
}) => {
  expect(await route(box, ["claude"])).toMatch(/^Behind the gateway, Claude Code goes without Remote Control/);
  expect(claudeEnv(box)._CLAUDE_CODE_ASSUME_FIRST_PARTY_BASE_URL).toBe("1");
  await box.cli("setup", "--remove");
  expect(await route(box, ["claude"], { ANTHROPIC_BASE_URL: VENDOR })).not.toContain("Remote Control");
  expect(claudeEnv(box)).not.toHaveProperty("_CLAUDE_CODE_ASSUME_FIRST_PARTY_BASE_URL");
});

test("case 101: Gemini CLI is routed only with an API key, and is given back when its login changes", async ({
  box,
}) => {
  const isRouted = () => fs.existsSync(join(box.dir, ".gemini/.env"));
  const login = (type: string) =>
    box.write(".gemini/settings.json", box.read(".gemini/settings.json").replace(/(?<="selectedType": ")[^"]+/, type));
  expect([await route(box, ["gemini"]), isRouted()]).toEqual([expect.stringContaining("no login yet"), false]);
  box.write(".gemini/settings.json", GEMINI_BY_KEY);
  await route(box, ["gemini"]);
  expect(isRouted()).toBe(true);
  login("oauth-personal");
  expect((await box.cli("doctor")).stdout).toContain("gemini: Its files name the gateway, but");
  for (const type of ["oauth-personal", "vertex-ai"]) {
    login(type);
    expect([await route(box, ["gemini"]), isRouted()]).toEqual([expect.stringContaining(`login is "${type}"`), false]);
  }
});

test("case 102: an agent whose hooks would not start the server after a reboot is not routed", async ({ box }) => {
  save(box.dir, { ".codex/config.toml": CODEX, ".claude/settings.json": '{ "disableAllHooks": true }' });
  expect((await route(box, ["codex", "claude"])).match(/not routed while its hooks do not run/g)).toHaveLength(2);
  expect([box.read(".codex/config.toml"), claudeEnv(box)]).toEqual([CODEX, undefined]);
  box.write(".codex/config.toml", CODEX + CODEX_TRUST);
  await route(box, ["codex"]);
  expect(box.read(".codex/config.toml")).toContain("/gateway/m/v1");
});

test("without setup.json, removal takes the old addresses from the gateway, or says that it cannot", async ({
  box,
}) => {
  save(box.dir, { ".codex/config.toml": CODEX + CODEX_TRUST, ".gemini/settings.json": GEMINI_BY_KEY });
  await route(box, ["claude", "codex", "gemini"]);
  await box.api("PATCH", "/v1/settings", { providers: { gemini: null } });
  await box.cli("stop");
  fs.rmSync(join(box.dataDir, "setup.json"));
  expect(await box.cli("setup", "--remove")).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/^turngate: Gemini CLI is left as it is. GOOGLE_GEMINI_BASE_URL.*\n$/),
  });
  expect(claudeEnv(box) ?? {}).toEqual({});
  expect(box.read(".codex/config.toml")).toBe(CODEX + CODEX_TRUST);
});

test("cases 99 and 102: /compact starts the server, and is stopped as a prompt is", async ({ box }) => {
  await route(box, ["claude"]);
  await box.cli("stop");
  const compact = PROMPT.replace("UserPromptSubmit", "PreCompact");
  expect(await startClaude(box)(compact)).toEqual({});
  expect(await box.turns()).toEqual([]);
  expect(await startClaude(box, { ANTHROPIC_BASE_URL: VENDOR })(compact)).toEqual(stopped(/was started to call/));
});
