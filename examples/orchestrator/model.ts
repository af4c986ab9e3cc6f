// A streamed call through Vercel's AI SDK. It knows nothing of turngate, and is only given a `fetch`.
import { createOpenAI } from "@ai-sdk/openai";
import { streamText } from "ai";
import * as Effect from "effect/Effect";
import type { Message } from "./agents.ts";

export interface Model {
  baseURL: string;
  apiKey: string;
  name: string;
}

/** Gives the whole answer, and tells `onText` of the text so far. An interruption aborts the call. */
export function ask(
  { name, ...provider }: Model & { fetch: typeof globalThis.fetch },
  messages: Message[],
  onText: (text: string) => void,
): Effect.Effect<string, unknown> {
  async function read(abortSignal: AbortSignal): Promise<string> {
    const model = createOpenAI(provider).chat(name);
    let text = "";
    for await (const part of streamText({ model, messages, abortSignal, onError: () => undefined }).fullStream) {
      if (part.type === "error") throw part.error;
      if (part.type !== "text-delta") continue;
      text += part.text;
      onText(text);
    }
    return text;
  }
  return Effect.tryPromise({ try: read, catch: (error) => error });
}
