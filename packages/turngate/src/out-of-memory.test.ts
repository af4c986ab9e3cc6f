import { spawn } from "node:child_process";
import { once } from "node:events";
import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { openGate } from "./index.ts";
import { closing, tempDir } from "./testing/harness.ts";

const GROW = `const held = [];
setInterval(() => held.length < 200 && held.push(Buffer.alloc(2 ** 20, 1)) === 40 && console.log("grown"), 50);`;

it.runIf(process.platform === "linux")(
  "a tool that the guard ends rejects with out_of_memory",
  { timeout: 60_000 },
  async () => {
    const procfs = tempDir();
    const leave = (mib: number) => {
      writeFileSync(join(procfs, "next"), `MemTotal: 2000000 kB\nMemFree: 1 kB\nMemAvailable: ${mib * 1024} kB\n`);
      renameSync(join(procfs, "next"), join(procfs, "meminfo"));
    };
    leave(108);
    const gate = await closing(openGate({ dataDir: tempDir(), procfs, settings: { memory: { guard: true } } }));
    const caught = await gate.run({}, async (turn) => {
      await turn.registerProcess(process.pid);
      const build = turn.tool({}, async (tool) => {
        const child = spawn(process.execPath, ["-e", GROW]);
        onTestFinished(() => void child.kill("SIGKILL"));
        child.stdout.on("data", () => leave(49));
        await tool.registerProcess(child.pid as number);
        await once(child, "exit");
        throw new Error("The build failed");
      });
      return build.catch((error: unknown) => error);
    });
    expect(caught).toMatchObject({
      code: "out_of_memory",
      message: expect.stringMatching(/ended for lack of memory at \d+ MiB, with 49 MiB left/),
      cause: { message: "The build failed" },
    });
  },
);
