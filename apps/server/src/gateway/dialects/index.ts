import type { IncomingMessage } from "node:http";
import { anthropic } from "./anthropic.ts";
import type { Dialect } from "./dialect.ts";
import { ollama } from "./ollama.ts";
import { openai } from "./openai.ts";

/** Ollama comes first, since its `/api/embeddings` ends as OpenAI's path does. */
const DIALECTS = [ollama, anthropic, openai];

export function inferenceDialect(canonicalPath: string): Dialect | undefined {
  return DIALECTS.find((dialect) => dialect.inferencePath.test(canonicalPath));
}

/** For the errors of a call that is not, or not yet, known to be an inference. */
export function guessDialect({ url = "", headers }: IncomingMessage): Dialect {
  const path = url.split("?", 1)[0]?.replace(/^\/gateway\/[^/]*/, "") ?? "";
  if ("anthropic-version" in headers || /\/messages(\/|$)/.test(path)) return anthropic;
  return /\/api\/(?!v\d)/.test(path) ? ollama : openai;
}
