import { count, type Dialect, firstCount, usageOf } from "./dialect.ts";

const INPUT = ["usage.prompt_tokens", "usage.input_tokens", "response.usage.input_tokens"];
const OUTPUT = ["usage.completion_tokens", "usage.output_tokens", "response.usage.output_tokens"];

function errorType(status: number): string {
  if (status === 429) return "rate_limit_error";
  return status >= 500 ? "server_error" : "invalid_request_error";
}

export const openai: Dialect = {
  inferencePath: /\/(completions|responses|responses\/compact|embeddings)$/,
  usageFields: [...INPUT, ...OUTPUT],
  usage: (fields) => usageOf(firstCount(fields, INPUT), firstCount(fields, OUTPUT)),
  reservedTokens: (body) =>
    count(body.max_completion_tokens) ?? count(body.max_output_tokens) ?? count(body.max_tokens) ?? 0,
  errorBody: (status, code, message) => ({ error: { message, type: errorType(status), param: null, code } }),
};
