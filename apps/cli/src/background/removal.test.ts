import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { describe } from "vitest";
import { CLI, test, until } from "../testing/sandbox.ts";

const DETACH = ["serve", "--detach", "--port", "0", "--durability", "process"];

/** The server and its supervisor both have the data directory among their arguments. */
const processesOf = ({ dataDir }) =>
  fs.readdirSync("/proc").filter((pid) => {
    try {
      return fs.readFileSync(`/proc/${pid}/cmdline`, "utf8").includes(dataDir);
    } catch {
      return false;
    }
  });

async function waitingPrompt(box, cli) {
  await box.api("PATCH", "/v1/settings", { paused: true });
  const hook = box.spawn(process.execPath, [cli, "hook", "claude"], { TMPDIR: box.dir });
  hook.child.stdin.end(JSON.stringify({ session_id: "a", cwd: box.dir, hook_event_name: "UserPromptSubmit" }));
  await hook.prints("start-now");
  return hook;
}

describe.concurrent("case 133: a server lets its waiters go and ends", () => {
  test("when its data directory is deleted, which nothing brings back", async ({ box, expect }) => {
    await box.cli(...DETACH);
    const hook = await waitingPrompt(box, CLI);
    fs.rmSync(box.dataDir, { recursive: true });
    expect(await hook.done).toMatchObject({ code: 0, stdout: expect.stringMatching(/not gating.*has been removed/) });
    await until(() => processesOf(box).length === 0);
    expect(fs.existsSync(box.dataDir)).toBe(false);
  });

  test("when its install is removed, and frees the directory for another install", async ({ box, expect }) => {
    const [root, install] = [dirname(dirname(CLI)), join(box.dir, "install")];
    for (const name of ["dist", "migrations", "package.json"]) {
      fs.cpSync(join(root, name), join(install, name), { recursive: true });
    }
    fs.symlinkSync(join(root, "node_modules"), join(box.dir, "node_modules"));
    const cli = join(install, "dist/cli.cjs");
    await box.spawn(process.execPath, [cli, ...DETACH]).done;
    const hook = await waitingPrompt(box, cli);
    fs.rmSync(install, { recursive: true });
    expect(await hook.done).toMatchObject({ code: 0, stdout: expect.stringMatching(/not gating.*has been removed/) });
    await until(() => processesOf(box).length === 0);
    expect(box.read("data/server.log")).toContain(`${cli} has been removed`);
    await box.serve();
    expect(await box.turns()).toMatchObject([{ threadId: "a" }]);
  });

  test("when its directory has been made anew, and leaves the new server's files", async ({ box, expect }) => {
    const old = await box.serve();
    old.child.kill("SIGSTOP");
    fs.rmSync(box.dataDir, { recursive: true });
    const next = await box.serve();
    await box.api("POST", "/v1/turns", { label: "kept" });
    const names = fs.readdirSync(box.dataDir);
    old.child.kill("SIGCONT");
    expect(await old.done).toMatchObject({ code: 1, stderr: expect.stringContaining("removed or replaced") });
    expect(fs.readdirSync(box.dataDir)).toEqual(names);
    next.signalGroup("SIGKILL");
    await next.done;
    await box.serve();
    expect(await box.turns()).toMatchObject([{ label: "kept" }]);
  });
});
