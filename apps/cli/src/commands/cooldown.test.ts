import { expect } from "vitest";
import { test } from "../testing/sandbox.ts";

test("a cooldown is listed, and holds a run until it is cleared", async ({ box }) => {
  await box.serve();
  expect((await box.cli("cooldown", "set", "a/i", "1h")).stdout).toMatch(/^a\/i +\(all\) /m);
  await box.cli("cooldown", "set", "a/i", "2h", "--model", "big");
  expect(JSON.parse((await box.cli("cooldown", "--json")).stdout).cooldowns).toHaveLength(2);
  const job = await box.job("job", { flags: ["--provider", "a/i"] });
  await job.prints("a/i is rate-limiting");
  const left = await box.cli("cooldown", "clear", "a/i", "--model", "big", "--json");
  expect(JSON.parse(left.stdout).cooldowns).toMatchObject([{ provider: "a/i", model: null }]);
  expect((await box.cli("cooldown", "clear", "a/i")).stdout).toBe("No cooldown is in force.\n");
  await job.running();
});

test.for(["set ai", "set ai soon", "clear", "clear ai big", "--model big"])("%s is refused", async (words, { box }) => {
  expect(await box.cli("cooldown", ...words.split(" "))).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/^turngate: .*DURATION.*\n$/),
  });
});
