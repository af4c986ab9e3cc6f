import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, it } from "vitest";
import { openGate, TurngateError } from "./index.ts";
import { closing, tempDir } from "./testing/harness.ts";

it.each([
  ["datadir", { datadir: "x" }],
  ["durability", { durability: "none" }],
  ["procfs", { procfs: 1 }],
  ["maxRunningTurns", { settings: { maxRunningTurns: -1 } }],
])("refuses a bad %s with a plain error", async (field, options) => {
  const error = await openGate({ dataDir: tempDir(), ...(options as object) }).catch((caught) => caught);
  expect(error).toBeInstanceOf(TurngateError);
  expect(error).toMatchObject({ code: "invalid_request", message: expect.stringContaining(field) });
});

it("owns its directory until it closes, and keeps settings and finishes in flight", async () => {
  const dataDir = tempDir();
  const first = await closing(openGate({ dataDir, settings: { maxRunningTurns: 3 } }));
  await expect(openGate({ dataDir })).rejects.toMatchObject({ code: "locked" });
  const { id } = await first.submit();
  await Promise.all([first.finish(id), first.close()]);
  const second = await closing(openGate({ dataDir }));
  expect((await second.settings()).maxRunningTurns).toBe(3);
  expect((await second.get(id)).outcome).toBe("completed");
});

it("lets the process exit once closed", async () => {
  const script = `
    import { openGate } from ${JSON.stringify(new URL("./index.ts", import.meta.url).href)};
    const gate = await openGate({ dataDir: process.argv[1] });
    console.log(await gate.run({ leaseMs: 600000, waitTimeoutMs: 600000 }, (turn) => turn.signal.aborted));
    await gate.close();`;
  const args = ["--import", "tsx", "--input-type=module", "-e", script, tempDir()];
  expect((await promisify(execFile)(process.execPath, args, { timeout: 50_000 })).stdout).toContain("false");
});
