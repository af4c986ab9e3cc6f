import { fork } from "node:child_process";
import { once } from "node:events";
import { Agent, request } from "node:http";
import { BARE_ENVIRONMENT, startBuiltServer } from "../../gateway/built-server.mjs";
import { API_KEY, MODEL, OUTPUT_TOKENS } from "../../gateway/mock-provider.mjs";

const INPUT_TOKENS = 250;
export const TOKENS_PER_CALL = INPUT_TOKENS + OUTPUT_TOKENS;
const CALL_TIMEOUT_MS = 120_000;

const BODY = JSON.stringify({
  model: MODEL,
  messages: [{ role: "user", content: "word".repeat(INPUT_TOKENS) }],
  max_tokens: OUTPUT_TOKENS,
  stream: true,
  stream_options: { include_usage: true },
});
const HEADERS = { authorization: `Bearer ${API_KEY}`, "content-type": "application/json" };

/** One streamed chat completion, never retried. It is `ok` only if its stream came to the end. */
function call(agent, url) {
  return new Promise((resolve) => {
    const options = { method: "POST", headers: HEADERS, agent, timeout: CALL_TIMEOUT_MS };
    const startedAt = performance.now();
    const outgoing = request(`${url}/v1/chat/completions`, options, (reply) => {
      let firstByteMs;
      let text = "";
      reply.on("data", (chunk) => {
        firstByteMs ??= performance.now() - startedAt;
        text += chunk;
      });
      reply.on("close", () => resolve({ ok: reply.statusCode === 200 && text.endsWith("[DONE]\n\n"), firstByteMs }));
    });
    outgoing.on("timeout", () => outgoing.destroy()).on("error", () => resolve({ ok: false }));
    outgoing.end(BODY);
  });
}

/** Gives `measure` a client and the means to start servers, and stops them all afterwards. */
export async function withRig(measure) {
  const agent = new Agent({ keepAlive: true });
  const stops = [];
  const peer = async (role, options) => {
    const child = fork(new URL("peer.mjs", import.meta.url), [role, JSON.stringify(options)], {
      env: BARE_ENVIRONMENT,
    });
    stops.push(() => child.kill());
    const message = async () => (await once(child, "message"))[0];
    const counts = () => {
      child.send("counts");
      return message();
    };
    return { url: await message(), counts };
  };
  try {
    return await measure({
      call: (url) => call(agent, url),
      mock: (options) => peer("mock", options),
      proxy: (upstream) => peer("proxy", { upstream }),
      async gateway(upstream, quota) {
        const server = await startBuiltServer({ providers: { mock: { ...quota, upstream } } });
        stops.push(server.close);
        return { url: `${server.url}/gateway/mock` };
      },
    });
  } finally {
    agent.destroy();
    for (const stop of stops.reverse()) await stop();
  }
}
