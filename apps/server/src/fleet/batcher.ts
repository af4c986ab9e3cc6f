import { BOUNDS, fromProblem, type Problem } from "@turngate/contracts";

/** Also bounds the reply, in which each turn may carry its payload. */
export const CALLS_PER_BATCH = 64;
/** Leaves room for what encloses the calls. */
const BATCH_BYTES = BOUNDS.bodyBytes - 1024;

/** What became of one call of a batch. */
export type Answer = { output: unknown } | { problem: Problem };

interface Pending {
  json: string;
  resolve(output: unknown): void;
  reject(error: unknown): void;
}

/**
 * Sends the calls of one turn of the event loop together, since an HTTP exchange costs more than the call that it
 * carries. `send` gets the body, and gives an answer for each call in order. If it fails, they all do.
 */
export function makeBatcher(
  send: (body: string) => Promise<{ answers: Answer[] }>,
): (call: object) => Promise<unknown> {
  const pending: Pending[] = [];
  let bytes = 0;

  async function flush(): Promise<void> {
    const batch = pending.splice(0);
    bytes = 0;
    if (batch.length === 0) return;
    try {
      const { answers } = await send(`{"calls":[${batch.map(({ json }) => json).join(",")}]}`);
      batch.forEach(({ resolve, reject }, index) => {
        const answer = answers[index] as Answer;
        if ("problem" in answer) reject(fromProblem(answer.problem));
        else resolve(answer.output);
      });
    } catch (error) {
      for (const { reject } of batch) reject(error);
    }
  }

  return (call) =>
    new Promise((resolve, reject) => {
      const json = JSON.stringify(call);
      const size = Buffer.byteLength(json);
      if (pending.length === CALLS_PER_BATCH || bytes + size > BATCH_BYTES) void flush();
      if (pending.length === 0) setImmediate(flush);
      pending.push({ json, resolve, reject });
      bytes += size;
    });
}
