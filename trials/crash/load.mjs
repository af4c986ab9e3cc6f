import { digest } from "./log.mjs";

const LANES = 24;
const THREADS = 8;

/** Whole numbers below a bound, the same for the same seed. */
export function seeded(seed) {
  let state = seed >>> 0;
  return (bound) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
}

function makePayload(random, depth) {
  const text = `${random(1e9)} "é" \\ \u0000 \n 🚦 `.repeat(1 + random(100));
  const child = depth < 2 && random(5) === 0 ? makePayload(random, depth + 1) : undefined;
  return { workMs: random(60), text, child };
}

/** Keeps more turns in the queue than can run. Once `signal` aborts, resolves when the last has ended. */
export function keepLoaded({ gate, log, random, signal }) {
  let count = 0;
  async function lane() {
    while (!signal.aborted) {
      const id = `turn-${++count}`;
      const threadId = random(2) === 0 ? `thread-${random(THREADS)}` : undefined;
      const ifLost = random(2) === 0 ? "end" : "requeue";
      const payload = makePayload(random, 0);
      log.append({ type: "sent", id, ifLost, digest: digest(payload) });
      let turn = await gate.submit({ id, threadId, worker: "crash", ifLost, payload });
      log.append({ type: "acknowledged", id });
      while (turn.state !== "ended") turn = await gate.wait(id, { until: "end" });
      log.append({ type: "reported", id, outcome: turn.outcome });
    }
  }
  return Promise.all(Array.from({ length: LANES }, lane));
}
