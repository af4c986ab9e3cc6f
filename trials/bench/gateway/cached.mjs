import { setTimeout as sleep } from "node:timers/promises";
import { startCachingProvider } from "./caching-provider.mjs";
import { withRig } from "./rig.mjs";

const AGENTS = 8;
const CONTEXT_TOKENS = 40_000;
const PROVIDER = { inputPerMinute: 360_000, outputPerMinute: 180_000, outputTokens: 300, latencyMs: 400 };
const WARM_UP_MS = 20_000;
const MEASURED_MS = 40_000;

export const method = `${AGENTS} agents each resend a cached context of ${CONTEXT_TOKENS} tokens and add 500 to 1,500 with each streamed call, at a mock with
Anthropic's rules: ${PROVIDER.inputPerMinute} input and ${PROVIDER.outputPerMinute} output tokens a minute, and ${PROVIDER.latencyMs} ms a call. "used" is the input charged in ${MEASURED_MS / 1000} s,
over what the limit refills in that time, after ${WARM_UP_MS / 1000} s that drain the bucket. Calls and 429s are of the whole run.`;

/** From 3 to 5 bytes a token, by turns. */
const textOf = (tokens, step) => ["ab ", "abc ", "abcd ", "ab ", "abc "][step % 5].repeat(tokens);

/** Waits as it is told after a 429, which only an agent that calls the provider directly should see. */
async function agent(url, number, signal) {
  const messages = [{ role: "user", content: `${number} ${textOf(CONTEXT_TOKENS, number)}` }];
  for (let step = number; ; ) {
    const body = JSON.stringify({ model: "m", max_tokens: 32_000, stream: true, messages });
    const reply = await fetch(`${url}/v1/messages`, {
      method: "POST",
      headers: { "x-api-key": "made-up" },
      body,
      signal,
    });
    const text = await reply.text();
    if (reply.status === 429) await sleep(Number(reply.headers.get("retry-after")) * 1000, undefined, { signal });
    else if (!reply.ok) throw new Error(`A call failed with ${reply.status}: ${text}`);
    else {
      const result = textOf(200 + ((++step * 389) % 1000), step);
      messages.push(
        { role: "assistant", content: textOf(PROVIDER.outputTokens, 1) },
        { role: "user", content: result },
      );
    }
  }
}

function measure(quota) {
  return withRig(async (rig) => {
    const provider = await startCachingProvider(PROVIDER);
    const { counts } = provider;
    const stop = new AbortController();
    try {
      const { url } = quota === undefined ? provider : await rig.gateway(provider.url, quota);
      const agents = Promise.all(Array.from({ length: AGENTS }, (_, number) => agent(url, number, stop.signal)));
      await Promise.race([agents, sleep(WARM_UP_MS)]);
      const [inputBefore, startedAt] = [counts.input, performance.now()];
      await Promise.race([agents, sleep(MEASURED_MS)]);
      const allowed = (PROVIDER.inputPerMinute * (performance.now() - startedAt)) / 60_000;
      const calls = counts.served + counts.refused;
      return {
        calls,
        "429s": counts.refused,
        "429 %": Math.round((counts.refused / calls) * 1000) / 10,
        "used %": Math.round(((counts.input - inputBefore) / allowed) * 100),
      };
    } finally {
      stop.abort();
      provider.close();
    }
  });
}

export async function run() {
  const ways = { direct: undefined, configured: { tokensPerMinute: PROVIDER.inputPerMinute }, learned: {} };
  const rows = [];
  for (const [way, quota] of Object.entries(ways)) rows.push({ way, ...(await measure(quota)) });
  return rows;
}
