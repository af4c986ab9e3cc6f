// Stands in for a provider of OpenAI's API. It repeats the prompt, and "sleep SECONDS" holds its stream open that long.
import type { IncomingMessage, ServerResponse } from "node:http";
import { json } from "node:stream/consumers";
import type { Message } from "./agents.ts";

export async function mockProvider(request: IncomingMessage, response: ServerResponse): Promise<void> {
  const { messages } = (await json(request)) as { messages: Message[] };
  const prompt = messages.at(-1)?.content ?? "";
  const previous = messages.at(-2)?.content;
  const words = (previous === undefined ? prompt : `${prompt} (after: ${previous})`).split(/(?= )/);
  const send = (chunk: object): boolean => response.write(`data: ${JSON.stringify(chunk)}\n\n`);
  response.writeHead(200, { "content-type": "text/event-stream" });
  for (const content of words) send({ choices: [{ index: 0, delta: { content } }] });
  const finish = (): void => {
    const usage = { prompt_tokens: messages.length, completion_tokens: words.length };
    send({ choices: [{ index: 0, delta: {}, finish_reason: "stop" }], usage });
    response.end("data: [DONE]\n\n");
  };
  const timer = setTimeout(finish, 1000 * Number(/^sleep (\d{1,4})$/.exec(prompt)?.[1] ?? 0));
  response.on("close", () => clearTimeout(timer));
}
