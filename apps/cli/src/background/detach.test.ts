import { existsSync, mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { startAgent } from "../testing/agent.ts";
import { CLI, test, until } from "../testing/sandbox.ts";

const DETACH = ["serve", "--detach", "--port", "0", "--durability", "process"];

test("two detached starts leave one server, free of the turn's variables, until stop", async ({ box }) => {
  mkdirSync(box.dataDir);
  box.write("data/server.log", "old\n".repeat(300_000));
  const env = { TURNGATE_TURN_ID: "outer", ANTHROPIC_BASE_URL: "outer", TURNGATE_TOKEN: "outer", KEPT: "yes" };
  const starts = await Promise.all([1, 2].map(() => box.start([...DETACH, "--max-running", "3"], env).done));
  expect(starts.map(({ code, stderr }) => [code, stderr])).toEqual([
    [0, ""],
    [0, ""],
  ]);
  expect(starts.filter(({ stdout }) => stdout.includes("already listening"))).toHaveLength(1);
  expect(await box.api("GET", "/v1/settings")).toMatchObject({ maxRunningTurns: 3 });

  const { pid, url } = JSON.parse(box.read("data/server.json"));
  const environment = readFileSync(`/proc/${pid}/environ`, "utf8");
  expect(environment).toContain("KEPT=yes");
  expect(environment).not.toContain("=outer");
  expect(statSync(join(box.dataDir, "server.log")).size).toBeLessThan(10_000);
  expect(box.read("data/server.log")).toContain("server.started");

  expect((await box.cli("stop")).stdout).toContain("Stopped the server");
  expect(existsSync(join(box.dataDir, "turngate.pid"))).toBe(false);
  expect(await box.cli("stop")).toMatchObject({ code: 0, stdout: expect.stringContaining("No server is running") });
  expect((await box.cli("serve", "--detach")).stdout).toContain(`turngate is listening on ${url}\n`);
});

test("a detached start that fails says why, as one in the foreground does", async ({ box }) => {
  const { code, stderr } = await box.cli(...DETACH, "--max-running", "lots");
  expect([code, stderr]).toEqual([2, expect.stringContaining("--max-running")]);
});

test("in Codex's sandbox, the sandbox is named, and no server is started", async ({ box }) => {
  const env = { CODEX_SANDBOX_NETWORK_DISABLED: "1" };
  for (const args of [["run", "true"], DETACH]) {
    expect((await box.start(args, env).done).stderr).toContain("in Codex's sandbox");
  }
  expect(existsSync(box.dataDir)).toBe(false);
});

test("stop leaves alone a process that has taken a dead server's pid", async ({ box }) => {
  const server = await box.serve();
  const { url } = box;
  server.signalGroup("SIGKILL");
  await server.done;
  const bystander = box.spawn("cat", []);
  box.write("data/server.json", JSON.stringify({ url, pid: bystander.child.pid }));
  expect((await box.cli("stop")).stdout).toContain("No server is running");
  bystander.child.stdin.end();
  expect((await bystander.done).code).toBe(0);
});

const serverPid = (box): number => JSON.parse(box.read("data/server.json")).pid;

/** The processes that name the test's data directory, with their arguments. */
function processesOf(box): [number, string][] {
  return readdirSync("/proc").flatMap((pid) => {
    try {
      const args = readFileSync(`/proc/${pid}/cmdline`, "utf8");
      return args.includes(box.dataDir) ? [[Number(pid), args]] : [];
    } catch {
      return [];
    }
  });
}

const supervisorPid = (box) => until(() => processesOf(box).find(([, args]) => args.includes("supervisor.js"))?.[0]);
const replacementOf = (box, pid: number) => until(() => serverPid(box) !== pid && serverPid(box));

test("case 97: a server that a hook or setup starts takes only what it needs of their environment", async ({ box }) => {
  const needed = {
    https_proxy: "http://127.0.0.1:1",
    NO_PROXY: "localhost",
    SSL_CERT_DIR: box.dir,
    REQUESTS_CA_BUNDLE: box.dir,
  };
  const env = {
    ...needed,
    OTEL_EXPORTER_OTLP_ENDPOINT: "http://127.0.0.1:1/theirs",
    OTEL_EXPORTER_OTLP_HEADERS: "authorization=theirs",
    NODE_OPTIONS: "--title=theirs",
    PGPASSWORD: "theirs",
    SOME_API_KEY: "theirs",
  };
  mkdirSync(box.dataDir);
  box.write("data/server.port", "0");
  const starters = [
    () => startAgent(box, "claude", { env }).session("a").prompt(),
    () => box.start(["setup", "claude"], env).done,
  ];
  for (const start of starters) {
    await start();
    const environment = readFileSync(`/proc/${serverPid(box)}/environ`, "utf8");
    expect(environment).not.toContain("theirs");
    for (const pair of Object.entries(needed)) expect(environment).toContain(pair.join("="));
    await box.cli("stop");
  }
});

test("case 102: a background server that is killed comes back as it was, until stop", async ({ box }) => {
  await box.cli(...DETACH, "--max-running", "3");
  await box.api("PATCH", "/v1/settings", { maxRunningTurns: 5 });
  const { url } = box;
  // A supervisor that dies is replaced too.
  const first = await supervisorPid(box);
  process.kill(first, "SIGKILL");
  await until(async () => (await supervisorPid(box)) !== first);

  const old = serverPid(box);
  process.kill(-old, "SIGKILL");
  const pid = await replacementOf(box, old);
  expect(box.url).toBe(url);
  expect(await box.api("GET", "/v1/settings")).toMatchObject({ maxRunningTurns: 5 });
  expect(readFileSync(`/proc/${pid}/cmdline`, "utf8")).toContain("--durability=process");

  // This time `stop` comes between the death and the return.
  await until(() => processesOf(box).length === 2 && supervisorPid(box));
  process.kill(pid, "SIGKILL");
  await box.cli("stop");
  await until(() => processesOf(box).length === 0);
  expect((await box.cli("status", "--line")).stdout).toBe("turngate: down\n");
});

test("case 102: after a reboot, the status line says that the server is down, and starts it", async ({ box }) => {
  await box.cli(...DETACH);
  const old = serverPid(box);
  process.kill(await supervisorPid(box), "SIGKILL");
  process.kill(old, "SIGKILL");
  await until(() => processesOf(box).length === 0);
  const { stdout } = await box.start(["status", "--line"], { OTEL_SERVICE_NAME: "theirs" }).done;
  expect(stdout).toBe("turngate: down · starting it again\n");
  expect(readFileSync(`/proc/${await replacementOf(box, old)}/environ`, "utf8")).not.toContain("theirs");
  await box.cli("stop");
  await until(() => processesOf(box).length === 0);
});

test("case 104: the sign-in link is printed to a terminal alone", async ({ box }) => {
  const server = await box.serve();
  server.child.kill("SIGTERM");
  for (const { stdout, stderr } of [await server.done, await box.cli(...DETACH)]) {
    expect(stdout).toContain("turngate open");
    expect(stdout + stderr).not.toContain("#code=");
  }
  await box.cli("stop");
  const inTerminal = box.spawn("script", ["-qec", `"${process.execPath}" "${CLI}" ${DETACH.join(" ")}`, "/dev/null"]);
  expect((await inTerminal.done).stdout).toContain("#code=");
});
