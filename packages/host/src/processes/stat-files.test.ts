import { readdirSync, readlinkSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { start } from "../testing/scripts.ts";
import { StatFiles } from "./stat-files.ts";

function isOpen(pid: number): boolean {
  return readdirSync("/proc/self/fd").some((name) => {
    try {
      return readlinkSync(`/proc/self/fd/${name}`) === `/proc/${pid}/stat`;
    } catch {
      return false;
    }
  });
}

test.runIf(process.platform === "linux")(
  "a kept file is read afresh, and closes with its process or when unused",
  async () => {
    const { pid, go, allEnded } = start("read -r _");
    const files = new StatFiles();
    files.keepOnly([pid]);
    process.kill(pid, "SIGSTOP");
    await expect.poll(() => files.read(pid)).toContain(") T ");
    process.kill(pid, "SIGCONT");
    await expect.poll(() => files.read(pid)).toContain(") S ");
    go();
    await allEnded;
    expect([files.read(pid), isOpen(pid)]).toEqual([undefined, false]);

    vi.useFakeTimers({ toFake: ["setTimeout"] });
    onTestFinished(() => void vi.useRealTimers());
    const other = start("read -r _").pid;
    files.keepOnly([other]);
    expect(isOpen(other)).toBe(true);
    vi.runAllTimers();
    expect(isOpen(other)).toBe(false);
  },
);
