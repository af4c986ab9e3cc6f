import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAI } from "@ai-sdk/openai";
import { generateText, streamText } from "ai";

// It warns of each model that it does not know.
globalThis.AI_SDK_LOG_WARNINGS = false;

const MODELS = {
  anthropic: (settings, model) => createAnthropic(settings)(model),
  openai: (settings, model) => createOpenAI(settings).chat(model),
};

/** One call through Vercel's AI SDK, in Anthropic's or OpenAI's API. Resolves to the answer's text. */
export async function askVercel(api, url, { apiKey, fetch, model, stream, ...options }) {
  const call = { model: MODELS[api]({ baseURL: `${url}/v1`, apiKey, fetch }, model), maxOutputTokens: 50, ...options };
  if (!stream) return (await generateText(call)).text;
  let text = "";
  for await (const part of streamText({ ...call, onError: () => undefined }).fullStream) {
    if (part.type === "error") throw part.error;
    if (part.type === "text-delta") text += part.text;
  }
  return text;
}
