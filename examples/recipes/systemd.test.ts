import { readFileSync } from "node:fs";
import { expect, test } from "vitest";

const manual = readFileSync(new URL("../../docs/operating.md", import.meta.url), "utf8");
const blocks = [...manual.matchAll(/^```(?:ini|sh)\n(.*?)^```$/gms)].map(([, code]) => code);

test("case 116: the agents' slice has a limit that ends a process, and none that stalls them all", () => {
  const slices = blocks.filter((code) => code.includes("[Slice]"));
  expect(slices).toEqual([expect.stringMatching(/^MemoryMax=.*^MemorySwapMax=/ms)]);
  expect(blocks.join("")).not.toContain("MemoryHigh");
});

test("case 116: every unit that the manual puts in the slice outlives a child that is killed", () => {
  const scopes = blocks.flatMap((code) => code.match(/^systemd-run .*/gm) ?? []);
  const services = blocks.filter((code) => /^Slice=agents\.slice$/m.test(code));
  for (const units of [scopes, services]) {
    expect(units).not.toEqual([]);
    for (const unit of units) expect(unit).toContain("OOMPolicy=continue");
  }
});
