import { count, type Dialect, usageAt, type Variables } from "./dialect.ts";

function errorType(status: number): string {
  if (status === 429) return "rate_limit_error";
  return status >= 500 ? "server_error" : "invalid_request_error";
}

export const openaiVariables = (base: string): Variables => ({ OPENAI_BASE_URL: `${base}/v1` });

/** Chat completions, with the older completions and embeddings. Cached input counts toward the limit in full. */
export const openai: Dialect = {
  inferencePath: /\/(completions|embeddings)$/,
  history: "messages",
  // Groq ends a stream with its usage under a key of its own.
  ...usageAt(
    ["usage.prompt_tokens", "usage.input_tokens", "x_groq.usage.prompt_tokens"],
    ["usage.completion_tokens", "usage.output_tokens", "x_groq.usage.completion_tokens"],
    {
      read: [
        "usage.prompt_tokens_details.cached_tokens",
        "usage.input_tokens_details.cached_tokens",
        "x_groq.usage.prompt_tokens_details.cached_tokens",
        // DeepSeek, Moonshot.
        "usage.prompt_cache_hit_tokens",
        "usage.cached_tokens",
      ],
      // OpenRouter, LiteLLM.
      written: ["usage.prompt_tokens_details.cache_write_tokens", "usage.cache_creation_input_tokens"],
    },
  ),
  reservedTokens: (body) => count(body.max_completion_tokens) ?? count(body.max_tokens) ?? 0,
  errorBody: (status, code, message) => ({ error: { message, type: errorType(status), param: null, code } }),
  spentBody: (message) => ({ error: { message, type: "insufficient_quota", param: null, code: "insufficient_quota" } }),
  wordings: {
    neverFits: [
      /context_length_exceeded/,
      // Z.ai: the prompt is too long, or the plan lacks the model.
      /code: ?(1261|1311)\b/,
    ],
    noCredit: [
      /credit_balance_exhausted|organization_usage_limit_(exceeded|reached)|billing_(hard_limit_reached|not_active)/,
      // Moonshot, xAI, LiteLLM.
      /exceeded_current_quota/,
      /used all available credits|reached its monthly spending limit/,
      /budget_exceeded|budget has been exceeded|exceededbudget|crossed budget/,
      // Z.ai: the account is in arrears or locked, or its plan is used up or has run out.
      /code: ?(111[023]|1121|1304|130[89]|1310)\b/,
    ],
    overload: [
      // Mistral and Groq, Cerebras, OpenRouter, LiteLLM, Z.ai.
      /capacity[ _]exceeded/,
      /queue_exceeded/,
      /rate-limited upstream/,
      /no (healthy )?deployments? available/,
      /code: ?1312\b/,
    ],
    // The codes are Z.ai's.
    rateLimit: [/slow_down/, /code: ?130[235]\b/],
  },
  clients: {
    variable: "OPENAI_BASE_URL",
    upstreams: { openai: "https://api.openai.com", openrouter: "https://openrouter.ai/api/v1" },
    byUpstream: (base, { hostname }) => (/(^|\.)openai\.com\.?$/.test(hostname) ? openaiVariables(base) : undefined),
    byName: { pattern: /open-?ai|codex|gpt/i, variables: openaiVariables },
  },
};
