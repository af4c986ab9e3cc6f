import { type Dialect, usageAt } from "./dialect.ts";
import { openai } from "./openai.ts";

/** A stream's last event holds the whole reply in `result`. */
const pathsOf = (name: string): string[] => [name, `result.${name}`];

export const lmStudio: Dialect = {
  inferencePath: /\/api\/v1\/chat$/,
  continuation: { key: "previous_response_id", idFields: pathsOf("response_id") },
  ...usageAt(pathsOf("stats.input_tokens"), pathsOf("stats.total_output_tokens")),
  errorBody: openai.errorBody,
  spentBody: openai.spentBody,
};
