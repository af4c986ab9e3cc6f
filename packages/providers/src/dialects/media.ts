import { azure } from "./azure.ts";
import { type Dialect, usageAt } from "./dialect.ts";
import { openai } from "./openai.ts";

/** Images and speech, on OpenAI's paths and on those of whisper.cpp and the Stable Diffusion servers. */
export const media: Dialect = {
  inferencePath:
    /\/(images\/(generations|edits|variations)|audio\/(speech|transcriptions|translations)|inference|(txt|img)2img)$/,
  modelInPath: azure.modelInPath,
  ...usageAt(["usage.input_tokens"], ["usage.output_tokens"], { read: ["usage.input_tokens_details.cached_tokens"] }),
  takesUploads: true,
  errorBody: openai.errorBody,
  spentBody: openai.spentBody,
};
