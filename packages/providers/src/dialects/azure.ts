import type { Dialect, Variables } from "./dialect.ts";
import { openai, openaiVariables } from "./openai.ts";

function byUpstream(base: string, { hostname, pathname }: URL, provider: string): Variables | undefined {
  if (!/\.azure\.(com|us|cn)\.?$/.test(hostname) && !/azure/i.test(provider)) return undefined;
  // `AzureOpenAI` adds `/openai` to a bare endpoint, and throws if it finds `OPENAI_BASE_URL` as well.
  if (pathname === "/") return { AZURE_OPENAI_ENDPOINT: base, OPENAI_BASE_URL: undefined };
  if (/^\/openai\/?$/.test(pathname)) return { AZURE_OPENAI_ENDPOINT: base, ...openaiVariables(base) };
  return /(^|\.)openai\.azure\.com\.?$/.test(hostname) ? openaiVariables(base) : undefined;
}

/** OpenAI's API at Azure, where a deployment in the path stands for the model. */
export const azure: Dialect = {
  ...openai,
  inferencePath: /\/openai\/deployments\/[^/]+\/((chat\/)?completions|embeddings)$/,
  modelInPath: /\/openai\/deployments\/([^/]+)\//i,
  wordings: {
    // A call that is larger than the deployment's whole limit.
    neverFitsWithDayToWait: [/token rate limit/],
    overload: [/no ?capacity/],
  },
  clients: { variable: "AZURE_OPENAI_ENDPOINT", byUpstream },
};
