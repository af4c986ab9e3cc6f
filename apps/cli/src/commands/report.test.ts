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
