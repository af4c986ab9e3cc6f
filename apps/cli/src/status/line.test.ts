import { expect } from "vitest";
import { test } from "../testing/sandbox.ts";

test("the status line gives the counts, or the wait of the session that asks", async ({ box }) => {
  const line = async (input?: string) => {
    const { child, done } = box.start(["status", "--line"]);
    if (input !== undefined) child.stdin.end(input);
    const { code, stdout, stderr } = await done;
    expect([code, stderr]).toEqual([0, ""]);
    return stdout;
  };
  expect(await line("{}")).toBe("turngate: down\n");
  await box.serve("--max-running", "1");
  await box.api("POST", "/v1/turns", { id: "a", threadId: "one", leaseMs: 600_000 });
  await box.api("POST", "/v1/turns", { id: "b", threadId: "two", leaseMs: 600_000 });
  expect(await line('{"session_id":"two"}')).toBe(
    "turngate: #1 for a free slot: 1 of 1 running. In the way: turn a · turngate start-now b\n",
  );
  const others = await Promise.all(['{"session_id":"one"}', "not JSON", undefined].map(line));
  expect(new Set(others)).toEqual(new Set(["turngate: 1 running, 1 waiting\n"]));
});
