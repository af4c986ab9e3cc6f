import { fork } from "node:child_process";
import { once } from "node:events";
import { callFor, interleave, median, ratio } from "../embedded/measure.mjs";
import { connect } from "../lean-client.mjs";
import { scaled } from "../load.mjs";
import { withServer } from "../server.mjs";

const CALLERS = 64;
const WARM_UP_MS = scaled(2000);
const ROUND_MS = scaled(800);
const ROUNDS = 5;

export const method = `${CALLERS} keep-alive callers, each sending a submit and then a finish, or two such bodies to a bare echo.
The median of ${ROUNDS} interleaved rounds of ${ROUND_MS} ms after a warm-up.`;

/** With no cap, and a thread for each turn, every submit starts at once: a pair is exactly two requests. */
function pairsTo(client) {
  let sent = 0;
  return async () => {
    const id = `turn-${sent++}`;
    await client.call("POST", "/v1/turns", { id, threadId: id });
    await client.call("POST", `/v1/turns/${id}/finish`, { outcome: "completed" });
  };
}

async function compare(clients) {
  const pairs = Object.values(clients).map(pairsTo);
  for (const pair of pairs) await callFor(WARM_UP_MS, CALLERS, pair);
  const rates = await interleave(pairs, ROUNDS, async (pair) => 2 * (await callFor(ROUND_MS, CALLERS, pair)).rate);
  return Object.keys(clients).map((server, index) => ({
    server,
    "requests/s": median(rates[index]),
    slowest: Math.min(...rates[index]),
    fastest: Math.max(...rates[index]),
    "of the echo": ratio(median(rates[index]), median(rates[0])),
  }));
}

export async function run() {
  const child = fork(new URL("echo.mjs", import.meta.url));
  const echo = connect((await once(child, "message"))[0], "unchecked");
  try {
    return await withServer(["--durability", "process"], (unsynced) =>
      withServer(["--durability", "full"], (synced) =>
        compare({ "bare echo": echo, "turngate, process": unsynced, "turngate, full": synced }),
      ),
    );
  } finally {
    echo.disconnect();
    child.kill();
  }
}
