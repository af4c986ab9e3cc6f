import { ForksPoolWorker } from "vitest/node";
import { NEWER_NODE_ADVICE } from "./newer-node.mjs";

const NAME = "newer-node";

/** A Vitest pool whose workers are processes of the program `node`. Without one, its tests fail. */
export function poolOn(node) {
  class Worker extends ForksPoolWorker {
    name = NAME;

    async start() {
      if (node === undefined) throw new Error(`CI may not skip the tests of Effect 4: ${NEWER_NODE_ADVICE}.`);
      // Vitest has no option for the program. It forks `process.execPath` before its first await.
      const own = process.execPath;
      process.execPath = node;
      try {
        return super.start();
      } finally {
        process.execPath = own;
      }
    }
  }
  return { name: NAME, createPoolWorker: (options) => new Worker(options) };
}
