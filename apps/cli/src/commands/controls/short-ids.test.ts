import { describe } from "vitest";
import { startAgent } from "../../testing/agent.ts";
import { test } from "../../testing/sandbox.ts";

const submitTo = (box) => (spec) => box.api("POST", "/v1/turns", { leaseMs: 600_000, ...spec });

async function statusLineOf(box, session) {
  const { child, done } = box.start(["status", "--line"]);
  child.stdin.end(JSON.stringify({ session_id: session }));
  return (await done).stdout.trimEnd();
}

describe.concurrent("case 138", () => {
  test("a waiting prompt's lines fit in 100 columns with a command that starts it, and labels differ", async ({
    box,
    expect,
  }) => {
    await box.serve("--max-running", "1");
    const [a, b] = ["a", "b"].map((id) => startAgent(box, "claude").session(id));
    await a.prompt();
    const prompt = b.prompt();
    await b.is("waiting");
    const line = await statusLineOf(box, "b");
    expect((await box.cli(...line.split(" ").slice(-2))).code).toBe(0);
    for (const text of [line, (await prompt).stderr.trimEnd()]) {
      expect(text).toMatch(/^turngate: #1 in line · Waiting for a free slot.* turngate start-now agent-\w+$/);
      expect(text.length).toBeLessThanOrEqual(100);
    }
    expect(new Set((await box.turns()).map(({ label }) => label)).size).toBe(2);
  });

  test.for([undefined, "long-".repeat(30)])("so does a long reason, with the id %s", async (id, { box, expect }) => {
    await box.serve();
    const provider = "provider".repeat(10);
    await box.api("PATCH", "/v1/settings", { providers: { [provider]: { maxConcurrent: 1 } } });
    await submitTo(box)({ provider });
    const turn = await submitTo(box)({ id, provider, threadId: "t" });
    const line = await statusLineOf(box, "t");
    expect(line.length).toBeLessThanOrEqual(100);
    expect((await box.cli(...line.split(" ").slice(-2))).stdout).toBe(`Turn ${turn.id} is running.\n`);
  });

  test("commands take a unique prefix, and start-now a place in line", async ({ box, expect }) => {
    await box.serve("--max-running", "1");
    for (const id of ["first", "held", "review-a", "review-b", "job-12", "3", "last"]) await submitTo(box)({ id });
    await box.cli("hold", "he");
    expect(await box.cli("cancel", "rev")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("could be review-a (waiting turn), review-b (waiting turn)"),
    });
    for (const words of ["cancel job-1", "cancel 1", "start-now 9"])
      expect((await box.cli(...words.split(" "))).code).toBe(1);
    expect((await box.cli("start-now", "1", "2", "3")).stdout).toBe(
      "Turn review-a is running.\nTurn review-b is running.\nTurn 3 is running.\n",
    );
    expect((await box.cli("cancel", "la")).stdout).toBe("Turn last has ended (cancelled).\n");
    expect((await box.cli("show", "la")).stdout).toMatch(/^Turn +last$/m);
  });
});
