import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

const LIMIT_MS = 15 * 60_000;
const CONSOLE_LINES_KEPT = 30;

/** Boots a guest with no network. `records` gives each line of JSON that its driver prints. */
export function bootGuest({ kernel, image, variables, disks = [], memoryMib = 1024, signal }) {
  const machine = `-accel tcg -cpu qemu64 -smp 2 -m ${memoryMib} -mem-prealloc -nodefaults -no-reboot -display none -serial stdio`;
  const boot = `console=ttyS0 loglevel=1 panic=-1 mitigations=off ${variables}`;
  const drives = disks.flatMap((file) => ["-drive", `file=${file},format=raw,if=virtio`]);
  const args = [...machine.split(" "), ...drives, "-kernel", kernel, "-initrd", image, "-append", boot];
  const qemu = spawn("qemu-system-x86_64", args, { stdio: ["ignore", "pipe", "inherit"], timeout: LIMIT_MS, signal });
  const said = [];
  qemu.on("error", (error) => said.push(error.message));
  async function* records() {
    for await (const line of createInterface(qemu.stdout)) {
      // A guest that is killed may leave half a line.
      if (line.startsWith('{"') && line.endsWith("}")) yield JSON.parse(line);
      else if (said.push(line) > CONSOLE_LINES_KEPT) said.shift();
    }
  }
  return {
    records: records(),
    cutPower: () => qemu.kill("SIGKILL"),
    endedEarly: () => new Error(`The guest (${variables}) ended early. It last said:\n${said.join("\n")}`),
  };
}
