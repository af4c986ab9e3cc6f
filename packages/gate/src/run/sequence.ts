import { BOUNDS, type Input, type Output, type TurnSpec } from "@turngate/contracts";
import type { CallPolicy, Client } from "../client.ts";
import { isOutage } from "../retry.ts";

/** Submits a turn after those that it was given before. `check` is called just before, and throws if it is no longer wanted. */
export type Sequence = (spec: TurnSpec, policy: CallPolicy, check: () => void) => Promise<Output<"submit">>;

interface Submit {
  spec: TurnSpec;
  policy: CallPolicy;
  check(): void;
  /** The most bytes that it adds to a list. `Infinity` if it must be sent alone. */
  bytes: number;
  resolve(output: Output<"submit">): void;
  reject(error: unknown): void;
}

/** Room for the commas, and for a `traceparent` that the transport adds. */
const MARGIN_BYTES = 100;

function bytesOf(spec: TurnSpec): number {
  if (spec.pid !== undefined || spec.startNow !== undefined) return Infinity;
  try {
    return 3 * JSON.stringify(spec).length + MARGIN_BYTES;
  } catch {
    return Infinity;
  }
}

function isWanted(submit: Submit): boolean {
  try {
    submit.check();
    return true;
  } catch (error) {
    submit.reject(error);
    return false;
  }
}

/** Takes from the front as many as one call can carry. */
function takeGroup(queue: Submit[]): Submit[] {
  let bytes = 0;
  const over = queue.findIndex((each, at) => (bytes += each.bytes) > BOUNDS.bodyBytes || at === BOUNDS.turnsPerSubmit);
  return queue.splice(0, over < 0 ? queue.length : Math.max(1, over)).filter(isWanted);
}

/** Gives those that are yet to be submitted. Each that may have been refused is marked to go alone, and so gets its own error. */
async function sendTogether(client: Client, group: Submit[]): Promise<Submit[]> {
  const policy: CallPolicy = {
    // Each is asked, since that is how it learns that its submit may have landed.
    persists: (outageMs) => group.filter((each) => each.policy.persists(outageMs)).length > 0,
    onConnection(connected): void {
      for (const each of group) each.policy.onConnection?.(connected);
    },
  };
  try {
    const input = { turns: group.map(({ spec }) => spec) } as Input<"submitAll">;
    const { turns, repeated } = await client.call("submitAll", input, policy);
    for (const [at, turn] of turns.entries()) group[at]?.resolve({ turn, created: !repeated.includes(turn.id) });
    return group.slice(turns.length).map((each, at) => (at === 0 ? { ...each, bytes: Infinity } : each));
  } catch (error) {
    if (!isOutage(error)) return group.map((each) => ({ ...each, bytes: Infinity }));
    for (const each of group) each.reject(error);
    return [];
  }
}

/** Keeps the order with one call under way at a time, and the speed by sending together all that came meanwhile. */
export function inOrder(client: Client): Sequence {
  const queue: Submit[] = [];
  let isSending = false;

  async function sendAll(): Promise<void> {
    isSending = true;
    while (queue.length > 0) {
      const group = takeGroup(queue);
      const [first] = group;
      if (group.length > 1) queue.unshift(...(await sendTogether(client, group)));
      else if (first) await client.call("submit", first.spec, first.policy).then(first.resolve, first.reject);
    }
    isSending = false;
  }

  return (spec, policy, check) =>
    new Promise((resolve, reject) => {
      queue.push({ spec, policy, check, bytes: bytesOf(spec), resolve, reject });
      if (!isSending) void sendAll();
    });
}
