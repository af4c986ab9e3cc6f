// A provider that follows scripts. A prompt names its script as `job_NAME`, and each tool result moves it one step on.
import { once } from "node:events";
import { appendFileSync } from "node:fs";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { anthropic } from "./anthropic.mjs";
import { google } from "./google.mjs";
import { openai } from "./openai.mjs";

const DIALECTS = [anthropic, openai, google];
const KEEP_ALIVE_MS = 20_000;

export const promptOf = (name) => `job_${name}`;
export const answerOf = (name) => `answer_${name}`;

/** The script that a conversation named last, and how far it has come. */
function placeOf(dialect, body, scripts) {
  const inputs = dialect.inputs(body);
  const names = inputs.map((input) =>
    JSON.stringify(input)
      .match(/(?<=job_)\w+/g)
      ?.at(-1),
  );
  const at = names.findLastIndex(Boolean);
  const results = inputs
    .slice(at + 1)
    .filter(dialect.isToolResult)
    .map((input) => JSON.stringify(input));
  let [step, poll] = [0, undefined];
  for (const result of results) {
    poll = scripts.get(names[at])?.[step]?.tool?.isLeftRunning ? undefined : dialect.poll?.(result);
    if (!poll) step++;
  }
  return { name: names[at], step, poll, result: results.at(-1) };
}

function sendJson(response, status, body) {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}

/**
 * A step is `{ hold, fail, tool }`: keep the reply open until `release`, answer 400, or call a tool.
 * Past its last step, a script answers. Every call is appended to `logFile`.
 */
export async function startProvider(logFile) {
  const scripts = new Map();
  const released = new Set();
  const holds = new Set();
  const calls = [];
  let count = 0;

  async function hold(name, response, keepAlive) {
    const timer = setInterval(keepAlive, KEEP_ALIVE_MS);
    await new Promise((resolve) => {
      holds.add({ name, resolve });
      response.on("close", resolve);
    });
    clearInterval(timer);
  }

  /** Ends the replies that are held now. The script's later holds still apply. */
  function releaseOnce(name) {
    for (const each of holds) if (each.name === name) each.resolve();
  }

  async function answer(request, response) {
    const path = request.url.split("?")[0];
    const dialect = DIALECTS.find((each) => each.path.test(path));
    if (dialect === undefined) return sendJson(response, 404, {});
    const body = await json(request);
    const id = `call_${++count}`;
    // A call with no tools is the agent's own, such as for a title.
    const { name, step, poll, result } = body.tools?.length > 0 ? placeOf(dialect, body, scripts) : {};
    const { headers } = request;
    appendFileSync(logFile, `${JSON.stringify({ at: Date.now(), name, step, path, headers, body })}\n`);
    if (!dialect.isStream(body, path)) return sendJson(response, 200, dialect.whole(id, "{}"));

    const { fail, tool, hold: isHeld } = poll ? { tool: poll } : (scripts.get(name)?.[step] ?? {});
    const call = { name, step, at: Date.now(), result, body };
    if (name !== undefined) calls.push(call);
    response.on("close", () => (call.endedAt = Date.now()));
    if (fail) return sendJson(response, 400, dialect.error("scripted_failure"));

    const opening = "Working.\n\n";
    const ending = tool || name === undefined ? "Next." : answerOf(name);
    response.writeHead(200, { "content-type": "text/event-stream" }).write(dialect.open(id, opening, body));
    if (isHeld && !released.has(name)) await hold(name, response, () => response.write(dialect.more(id, " ")));
    response.end(dialect.more(id, ending) + dialect.close(id, opening + ending, tool));
  }

  // A caller may hang up in the middle of its request.
  const server = createServer((request, response) => answer(request, response).catch(() => response.destroy()));
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    script: (name, ...steps) => scripts.set(name, steps),
    call: (name, step = 0) => calls.find((call) => call.name === name && call.step === step),
    calls,
    releaseOnce,
    release(name) {
      released.add(name);
      releaseOnce(name);
    },
  };
}
