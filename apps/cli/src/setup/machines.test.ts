import * as fs from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { save } from "../testing/agent-files.ts";
import { test } from "../testing/sandbox.ts";

const FILES = [
  ".claude/settings.json",
  ".codex/hooks.json",
  ".gemini/settings.json",
  ".config/opencode/plugins/turngate.js",
];

const onPlatform = (name) => ({
  NODE_OPTIONS: `--import=data:text/javascript,Object.defineProperty(process,'platform',{value:'${name}'})`,
});

async function checkup(box, name, env = {}) {
  const { stdout } = await box.start(["doctor", "--json", "--procfs", "/proc"], env).done;
  const { state, mends } = JSON.parse(stdout).agents.find((agent) => agent.name === name);
  return [state, ...mends].join(" ");
}

test.for([
  ["the usual data directory", () => ({}), () => ({})],
  ["Linux and macOS", () => ({}), () => onPlatform("darwin")],
  ["a state folder of its own on one", (home) => ({ XDG_STATE_HOME: `${home}-state` }), () => ({})],
  ["a chosen data directory", ...Array(2).fill((home) => ({ TURNGATE_DATA_DIR: join(home, "my queue") }))],
])("case 134: files that two machines share gate both, with %s", async ([, ...variablesOf], { box }) => {
  await box.serve();
  const shared = { TURNGATE_URL: box.url, TURNGATE_TOKEN: box.read("data/client.token"), TURNGATE_DATA_DIR: "" };
  const homes = ["ann", "it's b"].map((name) => join(box.dir, name));
  const setUp = (at) => {
    const env = { ...shared, HOME: homes[at], ...variablesOf[at](homes[at]) };
    return box.start(["setup", "claude", "codex", "gemini", "opencode"], env).done;
  };
  const filesIn = (home) => Object.fromEntries(FILES.map((name) => [name, fs.readFileSync(join(home, name), "utf8")]));

  await setUp(0);
  const files = filesIn(homes[0]);
  save(homes[1], files);
  for (const at of [1, 0]) {
    expect((await setUp(at)).stdout.match(/already set up/g)).toHaveLength(4);
    expect(filesIn(homes[at])).toEqual(files);
  }

  for (const [at, home] of homes.entries()) {
    const env = { ...shared, HOME: home };
    const sessions = FILES.map((_, index) => `${at}-${index}`);
    for (const [index, event] of ["UserPromptSubmit", "UserPromptSubmit", "BeforeAgent"].entries()) {
      const hook = box.spawn("/bin/sh", ["-c", JSON.parse(files[FILES[index]]).hooks[event][0].hooks[0].command], env);
      hook.child.stdin.end(JSON.stringify({ session_id: sessions[index], cwd: home, hook_event_name: event }));
      await hook.done;
    }
    const prompt = `await (await Turngate({ directory: "/" }))["chat.message"]({ sessionID: "${sessions[3]}" });`;
    await box.spawn(process.execPath, [box.write("plugin.mjs", files[FILES[3]] + prompt)], env).done;
    const threads = (await box.turns()).map((turn) => turn.threadId);
    expect(threads).toEqual(expect.arrayContaining(sessions));
    // The other machine has nothing of this one.
    for (const folder of [home, `${home}-state`]) fs.rmSync(folder, { recursive: true, force: true });
  }
});

test("case 139: on Windows setup is refused, doctor gives the cause, and old hooks can be removed", async ({ box }) => {
  const windows = onPlatform("win32");
  const refused = await box.start(["setup", "claude"], windows).done;
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringMatching(/need \/bin\/sh.*WSL/) });
  expect(fs.readdirSync(box.dir)).toEqual([]);

  await box.serve();
  await box.cli("setup", "claude");
  expect(await checkup(box, "claude", windows)).toMatch(/^broken.*need \/bin\/sh/);
  expect((await box.start(["setup", "--remove"], windows).done).code).toBe(0);
  expect(fs.existsSync(join(box.dir, FILES[0]))).toBe(false);
});

test("case 139: setup and doctor say that Gemini CLI runs no hook in a folder that it does not trust", async ({
  box,
}) => {
  await box.serve();
  expect((await box.cli("setup", "gemini")).stdout).toContain(`Its hooks do not run in ${box.dir}`);
  const under = (rules, env) => {
    box.write(".gemini/trustedFolders.json", JSON.stringify(rules));
    return checkup(box, "gemini", env);
  };
  const untrusted = /^broken Its hooks do not run in .* does not trust/;
  expect(await under({ [box.dir.slice(0, -1)]: "TRUST_FOLDER" })).toMatch(untrusted);
  expect(await under({ "/": "TRUST_FOLDER" })).toBe("wired");
  expect(await under({ [join(box.dir, "inner")]: "TRUST_PARENT" })).toBe("wired");
  expect(await under({ "/": "TRUST_FOLDER", [box.dir]: "DO_NOT_TRUST" })).toMatch(untrusted);
  expect(await under({ "/": "TRUST_FOLDER" }, { GEMINI_CLI_TRUST_WORKSPACE: "false" })).toMatch(untrusted);

  const settings = JSON.parse(box.read(FILES[2]));
  box.write(FILES[2], JSON.stringify({ ...settings, security: { folderTrust: { enabled: false } } }));
  expect(await under({})).toBe("wired");
});
