import { API_KEY, MODEL } from "../../gateway/mock-provider.mjs";
import { importBuilt } from "../built-package.mjs";
import { repeat, scaled } from "../load.mjs";

export const SIZES = {
  small: { waiting: 12, ended: 30, tenants: 3, records: 2, messages: 3, items: 5 },
  large: { waiting: scaled(30_000), ended: scaled(15_000), tenants: 300, records: 1500, messages: 700, items: 150 },
};

export const SEARCH = "nowhere";
/** The last of the waiting turns. */
export const KNOWN_ID = "last";

const SENTENCE = 'Der Build schlägt fehl: 期待 "3", got `undefined`\n\tat step';

/** The same values go through every interface. */
export function inputsOf({ records, messages, items }) {
  const record = (n) => ({ id: n, path: `src/part-${n}/index.ts`, note: SENTENCE, ok: n % 2 === 0 });
  const message = (n) => ({ role: n % 2 === 0 ? "user" : "assistant", content: `${n} ${SENTENCE.repeat(30)}` });
  const list = (length, itemOf) => Array.from({ length }, (_, n) => itemOf(n));
  return {
    payload: list(records, record),
    items: list(items, String),
    script: list(Math.ceil(records / 10), (n) => `cd part-${n} && npm test -- --grep 'case ${n}'`).join("\n"),
    call: {
      method: "POST",
      headers: { authorization: `Bearer ${API_KEY}`, "content-type": "application/json" },
      body: JSON.stringify({ model: MODEL, messages: list(messages, message), stream: true }),
    },
  };
}

/** A history of turns with a request each, and a line of turns that wait for a pool which the timed turns do not need. */
export async function fill(dataDir, { waiting, ended, tenants }) {
  const { openGate } = await importBuilt("turngate");
  const gate = await openGate({ dataDir, durability: "process", settings: { pools: { line: { maxConcurrent: 1 } } } });
  const specOf = (n) => ({ threadId: `chat-${n % 997}`, tenant: `team-${n % tenants}`, label: `Review part ${n}` });
  const request = (call) => call.setUsage({ inputTokens: 900, outputTokens: 70 });
  await repeat(ended, 128, (n) => gate.run(specOf(n), (turn) => turn.request({ provider: "past" }, request)));
  const inLine = { pools: ["line"], leaseMs: 3_600_000 };
  await gate.close();
  return async (submit) => {
    await repeat(waiting, 128, (n) => submit({ ...specOf(n), ...inLine }));
    await submit({ id: KNOWN_ID, ...inLine });
  };
}
