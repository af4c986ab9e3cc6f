import { TOKENS_PER_CALL, withRig } from "./rig.mjs";

const CALLS = 200;
const LATENCY_MS = 250;
const ADAPTIVE = { maxConcurrent: { min: 1, max: 64 } };

const LIMITS = {
  "8 at once": { maxConcurrent: 8 },
  "180 requests/min": { requestsPerMinute: 180 },
  "20 requests/s": { requestsPerMinute: 1200, burstMs: 1000 },
  "54,000 tokens/min": { tokensPerMinute: 54_000 },
};

export const method = `${CALLS} streamed calls at once, of ${TOKENS_PER_CALL} tokens and ${LATENCY_MS} ms each, at a mock that enforces one limit.
"used" is the shortest time that the limit permits, over the time taken.`;

function shortestMs({ maxConcurrent, requestsPerMinute, tokensPerMinute, burstMs = 60_000 }) {
  if (maxConcurrent) return Math.ceil(CALLS / maxConcurrent) * LATENCY_MS;
  if (requestsPerMinute) return (CALLS * 60_000) / requestsPerMinute - burstMs + LATENCY_MS;
  return (CALLS * TOKENS_PER_CALL * 60_000) / tokensPerMinute - 60_000 + LATENCY_MS;
}

function burst(limits, quota) {
  return withRig(async (rig) => {
    const mock = await rig.mock({ limits, latencyMs: LATENCY_MS });
    const { url } = quota === undefined ? mock : await rig.gateway(mock.url, quota);
    const startedAt = performance.now();
    const replies = await Promise.all(Array.from({ length: CALLS }, () => rig.call(url)));
    const elapsedMs = performance.now() - startedAt;
    const failed = replies.filter((reply) => !reply.ok).length;
    return {
      failed,
      "429s": (await mock.counts()).refused,
      seconds: Math.round(elapsedMs / 100) / 10,
      "used %": failed > 0 ? null : Math.round((shortestMs(limits) / elapsedMs) * 100),
    };
  });
}

export async function run() {
  const rows = [];
  for (const [limit, limits] of Object.entries(LIMITS)) {
    for (const [way, quota] of Object.entries({ direct: undefined, configured: limits, adaptive: ADAPTIVE })) {
      rows.push({ limit, way, ...(await burst(limits, quota)) });
    }
  }
  return rows;
}
