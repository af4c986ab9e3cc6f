import { spawn } from "node:child_process";

export interface GroupWitness {
  /** Whether a signal that this process has just received was sent to its whole process group. */
  sharedByGroup(signal: NodeJS.Signals): Promise<boolean>;
  close(): void;
}

/** Prints the name of each signal that it gets, and a dot for each line that it reads. */
function scriptFor(signals: readonly NodeJS.Signals[]): string {
  const traps = signals.map((signal) => `trap 'hit=1; echo ${signal}' ${signal.slice(3)};`).join(" ");
  return `${traps} while read -r _ && echo . || [ "$hit" ]; do hit=; done`;
}

/**
 * Node does not say who sent a signal, or to whom. So an idle shell stands in our process group: a signal to
 * the group is pending there before it can read our question, and a signal to us alone never reaches it.
 */
export function startGroupWitness(signals: readonly NodeJS.Signals[]): GroupWitness {
  const shell = spawn("/bin/sh", ["-c", scriptFor(signals)], { stdio: ["pipe", "pipe", "ignore"], env: {} });
  const seen = new Set<string>();
  const questions: (() => void)[] = [];
  let gone = false;
  let partial = "";
  shell.stdout.setEncoding("ascii").on("data", (chunk: string) => {
    const lines = (partial + chunk).split("\n");
    partial = lines.pop() ?? "";
    for (const line of lines) {
      if (line === ".") questions.shift()?.();
      else seen.add(line);
    }
  });
  const onGone = (killedBy: NodeJS.Signals | null): void => {
    // A signal that came before its traps were set has killed it, which is as good as a report.
    if (killedBy !== null) seen.add(killedBy);
    gone = true;
    for (const answer of questions.splice(0)) answer();
  };
  shell.on("error", () => onGone(null)).on("close", (_code, signal) => onGone(signal));
  shell.stdin.on("error", () => shell.kill("SIGKILL"));
  return {
    sharedByGroup: (signal) =>
      new Promise((resolve) => {
        // Without a witness, the best guess is that the keyboard's signals come from the keyboard.
        if (gone) return resolve(seen.delete(signal) || (process.stderr.isTTY && /^SIG(INT|QUIT)$/.test(signal)));
        questions.push(() => resolve(seen.delete(signal)));
        shell.stdin.write("\n");
      }),
    close: () => void shell.kill("SIGKILL"),
  };
}
