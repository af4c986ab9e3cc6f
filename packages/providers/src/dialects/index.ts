import type { HeaderValues } from "../replies/header-values.ts";
import { anthropic } from "./anthropic.ts";
import { azure } from "./azure.ts";
import type { Dialect } from "./dialect.ts";
import { gemini } from "./gemini.ts";
import { llamaCpp } from "./llama-cpp.ts";
import { lmStudio } from "./lm-studio.ts";
import { media } from "./media.ts";
import { ollama } from "./ollama.ts";
import { openai } from "./openai.ts";
import { rerank } from "./rerank.ts";
import { responses } from "./responses.ts";

/** The first that matches counts. Some of Ollama's paths, and all of Azure's, end as OpenAI's do. */
export const DIALECTS: readonly Dialect[] = [
  anthropic,
  gemini,
  ollama,
  azure,
  openai,
  responses,
  llamaCpp,
  lmStudio,
  rerank,
  media,
];

export function inferenceDialect(canonicalPath: string): Dialect | undefined {
  return DIALECTS.find((dialect) => dialect.inferencePath.test(canonicalPath));
}

/** A call that only reads is no inference, whatever its path. */
export function isReading(method: string, hasBody: boolean): boolean {
  return !hasBody && ["GET", "HEAD", "OPTIONS"].includes(method);
}

/** For the errors of a call that is not, or not yet, known to be an inference. */
export function guessDialect(path: string, headers: HeaderValues): Dialect {
  return inferenceDialect(path.toLowerCase()) ?? DIALECTS.find((each) => each.resembles?.(path, headers)) ?? openai;
}
