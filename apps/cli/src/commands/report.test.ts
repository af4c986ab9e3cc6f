import { expect } from "vitest";
import { test } from "../testing/sandbox.ts";

test("the report shows what has run, and says that it is too little", async ({ box }) => {
  await box.serve();
  expect((await box.cli("report")).stdout).toContain("No turn has ended");
  await box.cli("run", "--provider", "ai", "--", "true");
  expect((await box.cli("report")).stdout).toMatch(/^Provider ai\nThe evidence is too thin.*\nAT ONCE.*\n1\* /m);
  expect(JSON.parse((await box.cli("report", "--since", "1h", "--json")).stdout).turns).toBe(1);
  expect(JSON.parse((await box.cli("report", "--since", "0", "--json")).stdout).turns).toBe(0);
  expect(await box.cli("report", "--since", "soon")).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/^turngate: --since: .*\n$/),
  });
});

test("the report shows waits and tokens by tenant, at the prices given", async ({ box }) => {
  await box.serve();
  await box.cli("settings", "set", "providers.ai.inputPricePerMillion=0.25");
  await box.api("POST", "/v1/turns", { id: "a", provider: "ai", tenant: "acme", priority: "background" });
  await box.api("POST", "/v1/turns/a/finish", {
    usage: { inputTokens: 10_000, cachedInputTokens: 9000, cacheWriteTokens: 5, outputTokens: 7 },
  });
  const { stdout } = await box.cli("report");
  expect(stdout).toMatch(/^Waits by priority\n.*\nbackground +turn +1 /m);
  expect(stdout).toMatch(/^Waits by tenant\n.*\nacme +turn +1 /m);
  expect(stdout).toMatch(/^Tokens by tenant\n.*\nacme +10000 +9000 +5 +7 +0\.0025 +7$/m);
  expect((await box.cli("show", "a")).stdout).toContain("10000 in (9000 cached, 5 written to cache), 7 out");
});
