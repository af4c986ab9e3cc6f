// One agent's process. It keeps its conversation in memory, and holds no key, so it asks the server for each model call.
import { once } from "node:events";
import type { FromAgent, Message, Task } from "./agents.ts";

// An agent never outlives its server, so a server that has just started knows that none is still running.
process.on("disconnect", () => process.exit());
// Ctrl-C reaches the whole process group, and the server decides when its agents end.
process.on("SIGINT", () => undefined);

const send = (message: FromAgent): unknown => process.send?.(message);
const receive = async <Value>(): Promise<Value> => (await once(process, "message"))[0];

async function answer(prompt: string, messages: Message[]): Promise<string> {
  const delegated = /^delegate (.*)/s.exec(prompt)?.[1];
  send(delegated === undefined ? { ask: messages } : { delegate: delegated });
  const text = await receive<string>();
  return delegated === undefined ? text : `The helper said: ${text}`;
}

let conversation: Message[] | undefined;
for (;;) {
  const { prompt, history } = await receive<Task>();
  conversation = [...(conversation ?? history).slice(-40), { role: "user", content: prompt }];
  const reply = await answer(prompt, conversation);
  conversation.push({ role: "assistant", content: reply });
  send({ reply });
}
