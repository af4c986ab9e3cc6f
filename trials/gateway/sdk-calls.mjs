import Anthropic from "@anthropic-ai/sdk";
import { GoogleGenAI } from "@google/genai";
import { Ollama } from "ollama";
import OpenAI from "openai";
import { API_KEY, MODEL, OUTPUT_TOKENS } from "./mock-provider.mjs";

const openai = (url, client) => new OpenAI({ baseURL: `${url}/v1`, ...client });
const anthropic = (url, client) => new Anthropic({ baseURL: url, authToken: null, ...client });
const gemini = (baseUrl, { apiKey }) => new GoogleGenAI({ apiKey, vertexai: false, httpOptions: { baseUrl } }).models;
const ollama = (host, { apiKey, fetch }) => new Ollama({ host, fetch, headers: { authorization: `Bearer ${apiKey}` } });

/** Loaded on use, since the agents that other tests start have no need of it. */
const vercel =
  (api) =>
  async (url, client, { model, prompt, stream }) =>
    (await import("./vercel.mjs")).askVercel(api, url, { ...client, model, prompt, stream });

async function textOf(reply, stream, pick) {
  if (!stream) return pick(reply);
  let text = "";
  for await (const part of reply) text += pick(part) ?? "";
  return text;
}

const CALLS = {
  async "openai chat"(url, client, { model, messages, stream }) {
    const usage = stream ? { stream_options: { include_usage: true } } : {};
    const body = { model, messages, stream, max_tokens: OUTPUT_TOKENS, ...usage };
    const reply = await openai(url, client).chat.completions.create(body);
    return textOf(reply, stream, ({ choices: [choice] }) => (choice?.delta ?? choice?.message)?.content);
  },
  async "openai responses"(url, client, { model, prompt, stream }) {
    const body = { model, input: prompt, stream, max_output_tokens: OUTPUT_TOKENS };
    return textOf(await openai(url, client).responses.create(body), stream, (part) => part.delta ?? part.output_text);
  },
  async "anthropic messages"(url, client, { model, messages, stream }) {
    const reply = await anthropic(url, client).messages.create({ model, messages, stream, max_tokens: OUTPUT_TOKENS });
    return textOf(reply, stream, (part) => (part.delta ?? part.content?.[0])?.text);
  },
  async gemini(url, client, { model, prompt, stream }) {
    const reply = await gemini(url, client)[stream ? "generateContentStream" : "generateContent"]({
      model,
      contents: prompt,
    });
    return textOf(reply, stream, (part) => part.text);
  },
  async "ollama chat"(url, client, { model, messages, stream }) {
    return textOf(await ollama(url, client).chat({ model, messages, stream }), stream, (part) => part.message.content);
  },
  async "ollama generate"(url, client, { model, prompt, stream }) {
    return textOf(await ollama(url, client).generate({ model, prompt, stream }), stream, (part) => part.response);
  },
};

export const APIS = Object.keys(CALLS);

const ALL_CALLS = { ...CALLS, "vercel openai": vercel("openai"), "vercel anthropic": vercel("anthropic") };

/** One call through an official client, by default with the client's own retries off. Resolves to the answer's text. */
export function ask(api, url, { stream = false, model = MODEL, prompt = "Whose turn?", ...client } = {}) {
  const call = { model, prompt, messages: [{ role: "user", content: prompt }], stream };
  return ALL_CALLS[api](url, { apiKey: API_KEY, maxRetries: 0, ...client }, call);
}
