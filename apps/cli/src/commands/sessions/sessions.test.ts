import { existsSync } from "node:fs";
import { join } from "node:path";
import { processes } from "@turngate/host";
import { describe } from "vitest";
import { startAgent } from "../../testing/agent.ts";
import { CLI, test, until } from "../../testing/sandbox.ts";

const HOLD = `$held = "x"; $held x= 40 * 2**20; open F, ">$ARGV[0]"; print F $$; close F; select undef, undef, undef, 0.1 while -e $ARGV[0];`;

/** An idle agent that keeps a helper. */
async function idleAgent(box, threadId) {
  const agent = startAgent(box, "claude");
  agent.run(`exec perl ${box.write(`${threadId}-mcp.pl`, HOLD)} ${threadId}.pid --key=SECRET`);
  const helper = await until(
    () => existsSync(join(box.dir, `${threadId}.pid`)) && processes.identify(Number(box.read(`${threadId}.pid`))),
  );
  const session = agent.session(threadId);
  await session.prompt();
  await session.stop();
  return { ...agent, helper };
}

const inTerminal = (box, words) =>
  box.spawn("script", ["-qec", `"${process.execPath}" "${CLI}" ${words}`, "/dev/null"], { TERM: "xterm" });

describe.concurrent("what people see of sessions", () => {
  test("case 130: top names what idle agents hold, and clean ends what a dead one left once it may", async ({
    box,
    expect,
  }) => {
    await box.serve();
    const [one, two] = [await idleAgent(box, "one"), await idleAgent(box, "two")];
    const { stdout } = await box.cli("top");
    expect(stdout).toMatch(/^Claude Code in \S+ \(2\) +idle +\d+ MiB +\d+% +\d+ s .* two$/m);
    expect(stdout).toMatch(new RegExp(`^  one-mcp.pl +helper +4\\d MiB +\\d+% +\\d+ s +${one.helper.pid} `, "m"));
    expect(stdout).toMatch(/^In no session +[\d.]+ [MG]iB/m);
    const json = (await box.cli("top", "--json")).stdout;
    expect(JSON.parse(json).hosts[0].sessions).toHaveLength(2);
    expect(stdout + json).not.toContain("SECRET");
    expect((await box.cli("clean")).stdout).toBe("Nothing is left behind.\n");

    one.child.kill("SIGKILL");
    await until(async () => (await box.cli("top")).stdout.includes("1 leftover: "));
    const listed = /^LEFT BEHIND.*\none-mcp.pl +\d+ +4\d MiB +\d+ s +Claude Code in /m;
    expect((await box.cli("status")).stdout).toMatch(listed);
    expect(await box.cli("clean")).toMatchObject({
      code: 2,
      stdout: expect.stringMatching(listed),
      stderr: expect.stringContaining("Nothing was ended"),
    });
    for (const [answer, said, isAlive] of [
      ["n", "Nothing was ended", true],
      ["y", "Ended 1 leftover", false],
    ]) {
      const terminal = inTerminal(box, "clean");
      await terminal.prints("[y/N]");
      terminal.child.stdin.write(`${answer}\n`);
      expect((await terminal.done).stdout).toContain(said);
      await expect.poll(() => processes.isAlive(one.helper)).toBe(isAlive);
    }
    expect(await processes.isAlive(two.helper)).toBe(true);

    const inside = await two.run(`"${process.execPath}" "${CLI}" force-stop --thread two`);
    expect(inside.stderr).toContain("Run it in another terminal");
    expect((await box.cli("force-stop", "--thread", "two")).stdout).toBe("Stopped 1 turn or session on thread two.\n");
    await expect.poll(() => processes.isAlive(two.helper)).toBe(false);
  });

  test.for(["q", "\x03"])("top outlasts a restart, and %j gives the terminal back", async (key, { box, expect }) => {
    const server = await box.serve();
    const terminal = inTerminal(box, "top; stty -a");
    await terminal.prints("No agent is open");
    server.child.kill("SIGKILL");
    await terminal.prints("Waiting for the server");
    await box.serve();
    await idleAgent(box, "one");
    await terminal.prints("one-mcp.pl");
    terminal.child.stdin.write(key);
    const [, after] = (await terminal.done).stdout.split("\x1b[?25h\x1b[?1049l");
    expect(after).toMatch(/ icanon .* echo /s);
  });

  test("show says from which session an operator's change was made", async ({ box, expect }) => {
    await box.serve("--max-running", "1");
    await box.api("PATCH", "/v1/settings", { agentsMayOperate: true });
    const agent = startAgent(box, "claude");
    await agent.session("a").prompt();
    await box.api("POST", "/v1/turns", { id: "next", leaseMs: 600_000 });
    await agent.run(`"${process.execPath}" "${CLI}" start-now 1`);
    expect((await box.cli("show", "next")).stdout).toMatch(/^Operated by +Claude Code in /m);
  });

  test("profiles are listed, and forgotten by a name that only one has", async ({ box, expect }) => {
    await box.serve();
    const names = ["npm test in shop #aaaaaa", "npm test in shop-2 #bbbbbb", "make in shop #cccccc"];
    const jobs = [];
    for (const [index, name] of names.entries()) jobs.push(await box.job(`j${index}`, { flags: ["--profile", name] }));
    await until(async () => (await box.turns()).every(({ peakBytes }) => peakBytes > 0));
    await Promise.all(jobs.map((job) => job.release()));
    expect((await box.cli("profiles")).stdout).toMatch(/^make in shop #cccccc +1 +[\d.]+ [KM]iB .* ago$/m);
    expect(await box.cli("profiles", "forget", "npm")).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/could be 'npm test.*', 'npm test/),
    });
    expect((await box.cli("profiles", "forget", "npm", "test", "in", "shop")).stdout).toBe(`Forgot ${names[0]}.\n`);
    expect((await box.cli("profiles", "forget", "ma")).stdout).toBe(`Forgot ${names[2]}.\n`);
    expect(JSON.parse((await box.cli("profiles", "--json")).stdout).profiles).toMatchObject([{ name: names[1] }]);
    expect((await box.cli("profiles", "forget")).code).toBe(2);
  });
});
