import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { makeReport, reportFolder } from "./report.mjs";

test("the report in tooling/api/report/ is that of the built package", { timeout: 180_000 }, async () => {
  const report = await makeReport();
  const mend = "is stale: run `npm run api`, and commit the change if you meant it";
  expect(readdirSync(reportFolder).sort(), `tooling/api/report/ ${mend}`).toEqual(Object.keys(report).sort());
  for (const [name, text] of Object.entries(report)) {
    const kept = readFileSync(join(reportFolder, name), "utf8").replaceAll("\r\n", "\n");
    expect.soft(text, `tooling/api/report/${name} ${mend}`).toBe(kept);
  }
});
