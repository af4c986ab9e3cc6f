import { anthropicVariables } from "./anthropic.ts";
import { type Dialect, usageAt, type Variables } from "./dialect.ts";
import { openaiVariables } from "./openai.ts";

/** Its server speaks the other two APIs as well. */
export function ollamaVariables(base: string): Variables {
  return { ...anthropicVariables(base), ...openaiVariables(base), OLLAMA_HOST: base };
}

export const ollama: Dialect = {
  inferencePath: /\/api\/(chat|generate|embed|embeddings)$/,
  resembles: (path) => /\/api\/(?!v\d)/.test(path),
  history: "messages",
  ...usageAt(["prompt_eval_count"], ["eval_count"]),
  errorBody: (_status, _code, message) => ({ error: message }),
  // The caps of its cloud models.
  wordings: { longQuota: [/(session|hourly) usage limit/] },
  clients: {
    variable: "OLLAMA_HOST",
    upstreams: { ollama: "http://127.0.0.1:11434" },
    byName: { pattern: /ollama/i, variables: ollamaVariables },
  },
};
