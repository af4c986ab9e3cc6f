import { type Dialect, firstCount, sumOf, usageOf } from "./dialect.ts";
import { openai } from "./openai.ts";

const OUTPUT = ["tokens_predicted", "timings.predicted_n"];

/** The paths of llama.cpp's server that are not OpenAI's. */
export const llamaCpp: Dialect = {
  inferencePath: /\/(completion|infill|embedding)$/,
  usageFields: ["tokens_evaluated", "timings.prompt_n", "timings.cache_n", ...OUTPUT],
  usage(fields) {
    const read = firstCount(fields, ["timings.cache_n"]);
    // `tokens_evaluated` is the whole prompt, and `prompt_n` only what the cache did not hold.
    const input = firstCount(fields, ["tokens_evaluated"]) ?? sumOf(firstCount(fields, ["timings.prompt_n"]), read);
    return usageOf(input, firstCount(fields, OUTPUT), read);
  },
  errorBody: openai.errorBody,
  spentBody: openai.spentBody,
};
