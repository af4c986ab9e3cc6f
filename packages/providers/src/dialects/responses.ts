import { errorText, type Reply } from "../replies/error-body.ts";
import { LONGEST_WINDOW_MS, percentOf, resetOf, textOf, type UsageWindow } from "../replies/windows.ts";
import { count, type Dialect, usageAt } from "./dialect.ts";
import { openai } from "./openai.ts";

const pathsOf = (name: string): string[] => [`usage.${name}`, `response.usage.${name}`];

const CODEX_WINDOW = /^(x-codex(?:-[a-z\d-]{1,32})?)-(primary|secondary)-used-percent$/;

function lengthOf(minutes: number): string | undefined {
  if (!Number.isInteger(minutes) || minutes <= 0 || minutes * 6e4 > LONGEST_WINDOW_MS) return undefined;
  if (minutes % 1440 === 0) return `${minutes / 1440}d`;
  return minutes % 60 === 0 ? `${minutes / 60}h` : `${minutes}m`;
}

function codexWindows(reply: Reply, nowMs: number): UsageWindow[] {
  const { status, headers } = reply;
  const text = status === 429 ? errorText(reply) : "";
  const isRefused = text.includes("usage_limit_reached");
  const windows = Object.keys(headers).flatMap((header): UsageWindow[] => {
    const [, family, rank] = CODEX_WINDOW.exec(header) ?? [];
    if (family === undefined || rank === undefined) return [];
    const part = (name: string): string => textOf(headers, `${family}-${rank}-${name}`);
    const usedPercent = percentOf(part("used-percent"), 1);
    if (usedPercent === undefined || part("window-minutes") === "0") return [];
    const limitName = /^[\w.-]{1,48}$/.exec(textOf(headers, `${family}-limit-name`))?.[0].toLowerCase();
    const model = family === "x-codex" ? undefined : (limitName ?? family.slice("x-codex-".length));
    const length = lengthOf(Number(part("window-minutes"))) ?? rank;
    const name = model === undefined ? length : `${length}_${model}`;
    const resetsAtMs = resetOf(nowMs, part("reset-at"), part("reset-after-seconds"));
    return [{ name, usedPercent, resetsAtMs, isSpent: isRefused && usedPercent >= 100, model }];
  });
  if (!isRefused) return windows;
  const resetsAtMs = resetOf(nowMs, /resets_at: ?(\d+)/.exec(text)?.[1], /resets_in_seconds: ?(\d+)/.exec(text)?.[1]);
  if (!windows.some((window) => window.isSpent)) {
    return [{ name: "plan", usedPercent: 100, resetsAtMs, isSpent: true, model: undefined }, ...windows];
  }
  return windows.map((window) =>
    window.isSpent ? { ...window, resetsAtMs: window.resetsAtMs ?? resetsAtMs } : window,
  );
}

/** OpenAI's Responses API, which ChatGPT's plans serve to Codex. */
export const responses: Dialect = {
  inferencePath: /\/responses(\/compact)?$/,
  history: "input",
  continuation: { key: "previous_response_id", idFields: ["response.id", "id"] },
  ...usageAt(pathsOf("input_tokens"), pathsOf("output_tokens"), {
    read: pathsOf("input_tokens_details.cached_tokens"),
    written: pathsOf("input_tokens_details.cache_write_tokens"),
  }),
  reservedTokens: (body) => count(body.max_output_tokens) ?? 0,
  errorBody: openai.errorBody,
  spentBody: openai.spentBody,
  wordings: { neverFits: [/usage_not_included/] },
  windows: codexWindows,
};
