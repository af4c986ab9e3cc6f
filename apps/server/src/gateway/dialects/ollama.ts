import { count, type Dialect, usageOf } from "./dialect.ts";

export const ollama: Dialect = {
  inferencePath: /\/api\/(chat|generate|embed|embeddings)$/,
  usageFields: ["prompt_eval_count", "eval_count"],
  usage: (fields) => usageOf(count(fields.get("prompt_eval_count")), count(fields.get("eval_count"))),
  reservedTokens: () => 0,
  errorBody: (_status, _code, message) => ({ error: message }),
};
