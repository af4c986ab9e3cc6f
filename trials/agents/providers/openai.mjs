const event = (type, fields) => `event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`;
const usage = { input_tokens: 10, output_tokens: 5, total_tokens: 15 };
const message = (id, text) => ({ id, type: "message", role: "assistant", content: [{ type: "output_text", text }] });
const more = (id, delta) => event("response.output_text.delta", { item_id: id, content_index: 0, delta });

/** OpenAI's Responses API. */
export const openai = {
  path: /\/responses$/,
  inputs: (body) => body.input.filter(({ role, type }) => role !== "assistant" && type !== "function_call"),
  isToolResult: ({ type }) => type === "function_call_output",
  /** Codex returns from a command that still runs, and a model then polls it. */
  poll(result) {
    const id = /Process running with session ID (\d+)/.exec(result)?.[1];
    return id && { name: "write_stdin", input: { session_id: Number(id), chars: "", yield_time_ms: 5000 } };
  },
  isStream: (body) => body.stream === true,
  whole: (id, text) => ({ id, status: "completed", output: [message(id, text)], usage }),
  error: (text) => ({ error: { type: "invalid_request_error", message: text } }),
  open: (id, text) =>
    event("response.created", { response: { id } }) +
    event("response.output_item.added", { item: message(id, "") }) +
    more(id, text),
  more,
  close(id, text, tool) {
    const { input, isLeftRunning: _, ...named } = tool ?? {};
    const call = { type: "function_call", call_id: id, ...named, arguments: JSON.stringify(input) };
    const items = tool ? [message(id, text), call] : [message(id, text)];
    const done = items.map((item) => event("response.output_item.done", { item }));
    return done.join("") + event("response.completed", { response: { id, usage } });
  },
};
