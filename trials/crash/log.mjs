// One append-only file that every process writes to, so that its order is the order in which things happened.
import { createHash } from "node:crypto";
import { openSync, readSync, writeSync } from "node:fs";

export const digest = (payload) => createHash("sha256").update(JSON.stringify(payload)).digest("hex").slice(0, 16);

export function openLog(path) {
  const file = openSync(path, "a+");
  const buffer = Buffer.alloc(1 << 16);
  let position = 0;
  let rest = "";
  return {
    // A kill can cut a write short. The leading newline keeps the stump apart from the next entry.
    append: (entry) => void writeSync(file, `\n${JSON.stringify(entry)}\n`),

    /** The entries since the last call. */
    *readNew() {
      for (;;) {
        const size = readSync(file, buffer, 0, buffer.length, position);
        if (size === 0) return;
        position += size;
        const lines = (rest + buffer.toString("latin1", 0, size)).split("\n");
        rest = lines.pop();
        for (const line of lines) if (line.endsWith("}")) yield JSON.parse(line);
      }
    },
  };
}
