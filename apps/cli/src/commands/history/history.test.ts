import { expect } from "vitest";
import { test } from "../../testing/sandbox.ts";

test("history lists and filters turns, and show tells the story of one", async ({ box }) => {
  await box.serve("--max-running", "1");
  const submit = (id: string, spec = {}) => box.api("POST", "/v1/turns", { id, leaseMs: 600_000, ...spec });
  await submit("first");
  await submit("main", { tenant: "acme", priority: "interactive", threadId: "chat", label: "\x1b[2JFix it" });
  await box.api("POST", "/v1/turns/first/finish");
  await submit("call", { callerId: "main", kind: "request", provider: "p" });
  await box.api("POST", "/v1/turns/call/finish", { usage: { inputTokens: 70, outputTokens: 5 } });
  await submit("build", { parentId: "main", kind: "tool" });
  await box.api("POST", "/v1/turns/build/finish");
  for (const id of ["kid1", "kid2"]) await submit(id, { parentId: "main", worker: "w", priority: "background" });
  await box.api("POST", "/v1/turns/main/finish", { outcome: "failed", message: "No\x1b[2J luck" });

  const page = async (flags: string) => JSON.parse((await box.cli("history", "--json", ...flags.split(" "))).stdout);
  const expected = {
    "--limit 9": "kid2 kid1 build call main first",
    [`--after ${(await page("--limit 4")).next}`]: "main first",
    "--tenant acme --kind turn --state ended": "main",
    "--parent main --priority interactive": "build",
    "--provider p": "call",
    "--state live": "kid2 kid1",
    "--outcome completed --search I": "build first",
    "--thread chat": "main",
    "--worker w": "kid2 kid1",
  };
  for (const [flags, ids] of Object.entries(expected)) {
    expect((await page(flags)).turns.map(({ id }) => id).join(" "), flags).toBe(ids);
  }
  expect((await box.cli("history", "--limit", "5")).stdout).toMatch(
    /^main +failed .* interactive +acme +chat +Fix it +error: No luck\nFor older turns, add --after \d+$/m,
  );

  const { stdout } = await box.cli("show", "main", "--limit", "1");
  for (const line of [/^End reason +error: No luck$/m, /^Attempts +1$/m, /^Tokens +70 in, 5 out$/m, /^capacity +\d/m]) {
    expect(stdout).toMatch(line);
  }
  expect(stdout).toMatch(/CHILD.*\nkid1 +waiting.*\n\nREQUEST.*\ncall .*70 in.*\n\nTOOL.*\nbuild .*\n\nThere are more/);
  expect(JSON.parse((await box.cli("show", "main", "--json")).stdout)).toMatchObject({
    id: "main",
    children: [{ id: "kid1" }, { id: "kid2" }],
    requests: [{ id: "call" }],
    tools: [{ id: "build" }],
    truncated: false,
  });
  expect(await box.cli("show", "nobody")).toMatchObject({ code: 1, stderr: expect.stringContaining("nobody") });
});
