import {
  IDLE_TIMEOUT_MS,
  LATENCY_MS,
  PATIENCE_MS,
  playMixedLoad,
  startFaultyProvider,
} from "../../gateway/mixed-load.mjs";
import { withRig } from "./rig.mjs";

export const method = `one mixed load, straight at a mock and then through a gateway with no limits set, by each official SDK with its default retries.
An answer takes ${LATENCY_MS} ms, and a caller gives up after ${PATIENCE_MS / 1000} s. idleTimeoutMs is ${IDLE_TIMEOUT_MS / 1000} s. Waits run to a call's end, good or bad.
Each cell is "direct / gateway".`;

function play(api, isGated) {
  return withRig(async (rig) => {
    const provider = await startFaultyProvider(api);
    try {
      const { url } = isGated ? await rig.gateway(provider.url, { idleTimeoutMs: IDLE_TIMEOUT_MS }) : provider;
      return await playMixedLoad(api, url, provider);
    } finally {
      provider.close();
    }
  });
}

const failures = (results) => results.filter(({ ok }) => !ok).length;
const meanMs = (results) => results.reduce((sum, { ms }) => sum + ms, 0) / results.length;
const longestMs = (results) => Math.max(...results.map(({ ms }) => ms));

async function compare(api) {
  const direct = await play(api, false);
  const gated = await play(api, true);
  return direct.map(({ name, results }, index) => {
    const both = [results, gated[index].results];
    const cell = (measure) => both.map((way) => Math.round(measure(way))).join(" / ");
    return {
      sdk: api,
      callers: name,
      calls: results.length,
      failed: cell(failures),
      "mean ms": cell(meanMs),
      "longest ms": cell(longestMs),
      "mean, times direct": Math.round((meanMs(both[1]) / meanMs(both[0])) * 100) / 100,
    };
  });
}

export async function run() {
  return [...(await compare("anthropic")), ...(await compare("openai"))];
}
