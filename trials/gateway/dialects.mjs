const data = (value) => `data: ${JSON.stringify(value)}\n\n`;
const event = (type, fields) => `event: ${type}\n${data({ type, ...fields })}`;

const openai = {
  streamType: "text/event-stream",
  limitHeaders: (name, { limit, remaining, fullInMs }) => ({
    [`x-ratelimit-limit-${name}`]: limit,
    [`x-ratelimit-remaining-${name}`]: remaining,
    [`x-ratelimit-reset-${name}`]: fullInMs < 1000 ? `${fullInMs}ms` : `${fullInMs / 1000}s`,
  }),
  retryHeaders: (waitMs) => ({ "retry-after": Math.ceil(waitMs / 1000), "retry-after-ms": waitMs }),
  refusal(kind, message) {
    const [status, type, code] = {
      key: [401, "invalid_request_error", "invalid_api_key"],
      model: [404, "invalid_request_error", "model_not_found"],
      spend: [429, "insufficient_quota", "insufficient_quota"],
      overload: [503, "server_error", null],
    }[kind] ?? [429, kind, "rate_limit_exceeded"];
    return { status, body: { error: { message, type, param: null, code } } };
  },
};

const chatUsage = ({ input, output }) => ({
  prompt_tokens: input,
  completion_tokens: output,
  total_tokens: input + output,
});

const chat = {
  ...openai,
  whole: ({ model, words, tokens }) => ({
    id: "chatcmpl-1",
    object: "chat.completion",
    model,
    choices: [{ index: 0, message: { role: "assistant", content: words.join("") }, finish_reason: "stop" }],
    usage: chatUsage(tokens),
  }),
  stream({ model, words, tokens }, body) {
    const chunk = (fields) => data({ id: "chatcmpl-1", object: "chat.completion.chunk", model, ...fields });
    return [
      ...words.map((content) => chunk({ choices: [{ index: 0, delta: { role: "assistant", content } }] })),
      chunk({ choices: [{ index: 0, delta: {}, finish_reason: "stop" }] }),
      ...(body.stream_options?.include_usage ? [chunk({ choices: [], usage: chatUsage(tokens) })] : []),
      "data: [DONE]\n\n",
    ];
  },
};

const responses = {
  ...openai,
  whole: ({ model, words, tokens: { input, output } }) => ({
    id: "resp_1",
    object: "response",
    status: "completed",
    model,
    output: [{ id: "msg_1", type: "message", content: [{ type: "output_text", text: words.join("") }] }],
    usage: { input_tokens: input, output_tokens: output, total_tokens: input + output },
  }),
  stream(answer) {
    const response = responses.whole(answer);
    return [
      event("response.created", { response: { ...response, status: "in_progress", output: [], usage: null } }),
      ...answer.words.map((delta) => event("response.output_text.delta", { item_id: "msg_1", delta })),
      event("response.completed", { response }),
    ];
  },
};

const messages = {
  streamType: "text/event-stream",
  limitHeaders: (name, { limit, remaining, fullInMs }) => ({
    [`anthropic-ratelimit-${name}-limit`]: limit,
    [`anthropic-ratelimit-${name}-remaining`]: name === "tokens" ? Math.round(remaining / 1000) * 1000 : remaining,
    [`anthropic-ratelimit-${name}-reset`]: new Date(Date.now() + fullInMs).toISOString(),
  }),
  retryHeaders: (waitMs) => ({ "retry-after": Math.ceil(waitMs / 1000) }),
  refusal(kind, message) {
    const [status, type, details] = {
      key: [401, "authentication_error"],
      model: [404, "not_found_error"],
      spend: [429, "rate_limit_error", { error_code: "enforced_spend_limit_reached" }],
      overload: [529, "overloaded_error"],
    }[kind] ?? [429, "rate_limit_error"];
    return { status, body: { type: "error", error: { type, message, details } } };
  },
  whole: ({ model, words, tokens }) => ({
    id: "msg_1",
    type: "message",
    role: "assistant",
    model,
    content: [{ type: "text", text: words.join("") }],
    stop_reason: "end_turn",
    usage: { input_tokens: tokens.input, output_tokens: tokens.output },
  }),
  stream(answer) {
    const { input, output } = answer.tokens;
    const opening = { content: [], stop_reason: null, usage: { input_tokens: input, output_tokens: 1 } };
    return [
      event("message_start", { message: { ...messages.whole(answer), ...opening } }),
      event("content_block_start", { index: 0, content_block: { type: "text", text: "" } }),
      event("ping"),
      ...answer.words.map((text) => event("content_block_delta", { index: 0, delta: { type: "text_delta", text } })),
      event("content_block_stop", { index: 0 }),
      event("message_delta", {
        delta: { stop_reason: "end_turn" },
        usage: { input_tokens: null, output_tokens: output },
      }),
      event("message_stop"),
    ];
  },
};

function ollama(withText) {
  const last = ({ model, tokens }, text) => ({
    model,
    ...withText(text),
    done: true,
    prompt_eval_count: tokens.input,
    eval_count: tokens.output,
  });
  return {
    streamType: "application/x-ndjson",
    streamsByDefault: true,
    limitHeaders: () => ({}),
    retryHeaders: () => ({}),
    refusal: (kind, error) => ({
      status: { key: 401, model: 404, concurrency: 503, overload: 503 }[kind] ?? 429,
      body: { error },
    }),
    whole: (answer) => last(answer, answer.words.join("")),
    stream: (answer) =>
      [...answer.words.map((word) => ({ model: answer.model, ...withText(word), done: false })), last(answer, "")].map(
        (line) => `${JSON.stringify(line)}\n`,
      ),
  };
}

const gemini = {
  streamType: "text/event-stream",
  limitHeaders: () => ({}),
  retryHeaders: () => ({}),
  refusal(kind, message, waitMs) {
    const [code, status] = {
      key: [401, "UNAUTHENTICATED"],
      model: [404, "NOT_FOUND"],
      overload: [503, "UNAVAILABLE"],
    }[kind] ?? [429, "RESOURCE_EXHAUSTED"];
    const quotaId = `GenerateRequestsPer${kind === "spend" ? "Day" : "Minute"}PerProjectPerModel`;
    const details = [
      { "@type": "type.googleapis.com/google.rpc.QuotaFailure", violations: [{ quotaId }] },
      { "@type": "type.googleapis.com/google.rpc.RetryInfo", retryDelay: `${(waitMs ?? 100) / 1000}s` },
    ];
    return { status: code, body: { error: { code, message, status, ...(code === 429 && { details }) } } };
  },
  whole: ({ words, tokens }) => ({
    candidates: [{ content: { role: "model", parts: [{ text: words.join("") }] } }],
    usageMetadata: { promptTokenCount: tokens.input, candidatesTokenCount: tokens.output },
  }),
  stream: (answer) => answer.words.map((word) => data(gemini.whole({ ...answer, words: [word] }))),
};

/** How each API words an answer, a refusal and its limits, by the path that it is called on. */
export const DIALECTS = new Map([
  ["/v1/chat/completions", chat],
  ["/v1/responses", responses],
  ["/v1/messages", messages],
  ["/v1/models/*:generateContent", gemini],
  ["/v1/models/*:streamGenerateContent", { ...gemini, streamsByDefault: true }],
  ["/api/chat", ollama((content) => ({ message: { role: "assistant", content } }))],
  ["/api/generate", ollama((response) => ({ response }))],
]);

/** A message's content is a text, or a list of parts. */
export const textOfContent = (content) => (Array.isArray(content) ? content.map(({ text }) => text).join("") : content);
