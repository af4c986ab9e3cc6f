import { createInterface } from "node:readline";
import { isatty } from "node:tty";

export const canAsk = (): boolean => isatty(0) && isatty(2);

/** Ctrl-C and Ctrl-D are a no. */
export function ask(question: string): Promise<boolean> {
  const lines = createInterface({ input: process.stdin, output: process.stderr });
  return new Promise<boolean>((resolve) => {
    lines.once("close", () => resolve(false)).question(question, (answer) => resolve(/^y(es)?$/i.test(answer.trim())));
  }).finally(() => lines.close());
}
