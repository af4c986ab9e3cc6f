import { type Dialect, usageAt } from "./dialect.ts";
import { openai } from "./openai.ts";

export const rerank: Dialect = {
  inferencePath: /\/rerank(ing)?$/,
  ...usageAt(["usage.prompt_tokens", "usage.total_tokens"], []),
  errorBody: openai.errorBody,
  spentBody: openai.spentBody,
};
