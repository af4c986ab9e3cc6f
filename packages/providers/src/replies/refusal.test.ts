import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { ERROR_FIELDS } from "./error-body.ts";
import { refusalOf, windowsOf } from "./refusal.ts";
import { makeReplyReader } from "./reply-reader.ts";

const NOW = Date.parse("2026-01-01T00:00:00Z");
const HOUR = 3_600_000;
const inHours = (hours) => String((NOW + hours * HOUR) / 1000);
const bytesOf = (body) => Buffer.from(typeof body === "string" ? body : JSON.stringify(body));
const replyOf = (status, body, headers = {}) => ({ status, headers, body: bytesOf(body) });
const refusal = (...reply) => refusalOf(replyOf(...reply), NOW);
const said = (message, more = {}) => ({ error: { message, ...more } });
const prefixed = (prefix, headers) =>
  Object.fromEntries(Object.entries(headers).map(([name, value]) => [`${prefix}-${name}`, value]));
const claude = (headers) => prefixed("anthropic-ratelimit-unified", headers);
const googleQuota = (quotaId, message = "Over the quota: check the plan and billing") =>
  said(message, { status: "RESOURCE_EXHAUSTED", details: [{ violations: [{ quotaId }] }, { retryDelay: "36s" }] });

test.each([
  [said("Request too large for m on tokens per min (TPM): Limit 30000, Requested 31000."), { "retry-after": "2" }],
  [said("Rate limit reached: Limit 6000, Used 0, Requested ~7000. Try again in 10s"), {}],
  [said("Extra usage is required for long context requests"), claude({ status: "rejected" })],
  [said("over the token rate limit of this tier. Retry after 86400 seconds"), {}],
  [said("", { code: "1311" }), {}],
  [said("anything", { type: "rate_limit_error" }), { "x-should-retry": "false" }],
])("no wait fixes %j, and it holds nobody else", (body, headers) => {
  expect(refusal(429, body, headers)).toEqual({ kind: "this_call", scope: "call", canWait: false });
});

test.each([
  [429, said("", { code: "insufficient_quota" }), "account"],
  [429, said("", { details: { error_code: "enforced_spend_limit_reached" } }), "account"],
  [402, "", "account"],
  [429, said("", { type: "exceeded_current_quota_error" }), "account"],
  [429, { error: "The team has used all available credits" }, "account"],
  [429, said("", { type: "budget_exceeded" }), "account"],
  [429, said("", { code: "1113" }), "account"],
  [429, said("", { code: "1308" }), "account"],
  [429, googleQuota("PerMinute", "metric: free_tier_requests, limit: 0, model: m"), "account_model"],
  [429, said("free-models-per-day", { metadata: { headers: { "X-RateLimit-Reset": NOW + HOUR } } }), "account_model"],
  [429, { message: "Too many tokens per day" }, "account_model"],
  [429, googleQuota("GenerateRequestsPerDayPerProjectPerModel-FreeTier"), "account_model"],
  [429, said(JSON.stringify(googleQuota("RequestsPerDay"), null, 2)), "account_model"],
  [429, said("Limit on tokens per day (TPD). Try again in 2h3m"), "account_model"],
  [429, { error: "you (ann) have reached your session usage limit" }, "account_model"],
  [429, { error: "you've reached your hourly usage limit" }, "account_model"],
  [429, said("Resets after 5h59m59s", { details: [{ reason: "QUOTA_EXHAUSTED" }] }), "account_model"],
  [429, said("Your prepayment credits are depleted", { status: "RESOURCE_EXHAUSTED" }), "account"],
  [429, said("4006: you have used up your daily free allocation"), "account_model"],
  [429, { message: "A trial key is limited to 1000 API calls / month" }, "account_model"],
])("a %i with %j is a spent quota", (status, body, scope) => {
  expect(refusal(status, body)).toMatchObject({ kind: "spent_quota", scope, canWait: false });
});

test.each([
  ["", undefined],
  ["<html>words that nobody has seen</html>", undefined],
  [said("Limit 30000, Used 29000, Requested 2000. Please try again in 1m2.5s. More at"), 62_500],
  [said("try again in 20ms."), 20],
  [said("free-models-per-min", { metadata: { headers: { "X-RateLimit-Reset": NOW + 9000 } } }), 9000],
  [{ message: "Tokens per minute limit exceeded", code: "token_quota_exceeded" }, undefined],
  [said("Retry after 7 seconds."), 7000],
  [said("wait 1 minute 30 seconds"), 90_000],
  [said("Limit on requests per day (RPD). Try again in 8.64s"), 8640],
  [googleQuota("GenerateRequestsPerMinutePerProjectPerModel"), 36_000],
])("a 429 with %j is a rate limit of %s ms", (body, delayMs) => {
  const expected = { kind: "rate_limit", scope: "account_model", canWait: true, delayMs };
  expect(refusal(429, body)).toEqual(expected);
  const zipped = { status: 429, headers: { "content-encoding": "gzip" }, body: gzipSync(bytesOf(body)) };
  expect(refusalOf(zipped, NOW)).toEqual(expected);
});

test.each([
  [529, ""],
  [498, ""],
  [429, { type: "service_tier_capacity_exceeded" }],
  [429, { code: "queue_exceeded" }],
  [429, said("", { code: "NoCapacity" })],
  [429, said("No deployments available for this model")],
  [503, { error: "busy" }],
  [429, said("", { type: "engine_overloaded_error" })],
])("a %i with %j is one model's overload", (status, body) => {
  const expected = { kind: "overload", scope: "model", canWait: true, delayMs: 3000 };
  expect(refusal(status, body, { "retry-after": "3" })).toEqual(expected);
});

test.each([
  [{ error: { code: 429, message: "upstream" } }, "rate_limit"],
  [[{ error: { code: 429, status: "RESOURCE_EXHAUSTED" } }], "rate_limit"],
  [{ type: "error", code: "rate_limit_exceeded" }, "rate_limit"],
  [{ response: { error: { code: "server_is_overloaded" } } }, "overload"],
  [{ type: "error", error: { type: "api_error" } }, "this_call"],
  [{ error: "the runner stopped ".repeat(100) }, "this_call"],
  [{ error: null, code: 200, message: "rate limit", choices: [{ error: "overloaded" }] }, undefined],
  [{ error: { code: 0, message: "" } }, undefined],
])("inside a 200, %j is %s", async (body, kind) => {
  const reader = makeReplyReader({}, ERROR_FIELDS);
  reader.write(bytesOf(body));
  expect(refusalOf({ status: 200, headers: {}, body: await reader.end() }, NOW)?.kind).toBe(kind);
});

test("Claude's windows are spent only in a 429", () => {
  const headers = claude({
    status: "rejected",
    reset: inHours(4),
    "representative-claim": "five_hour",
    "5h-utilization": "1.02",
    "7d-utilization": "0.37",
    "7d-reset": inHours(50),
  });
  expect(windowsOf(replyOf(429, "", headers), NOW)).toEqual([
    { name: "5h", usedPercent: 100, resetsAtMs: NOW + 4 * HOUR, isSpent: true },
    { name: "7d", usedPercent: 37, resetsAtMs: NOW + 50 * HOUR, isSpent: false },
  ]);
  const spent = { kind: "spent_window", scope: "account", canWait: false, delayMs: 4 * HOUR };
  expect(refusal(429, "", { ...headers, "x-should-retry": "false" })).toEqual(spent);
  expect(windowsOf(replyOf(200, "", headers), NOW).map((window) => window.isSpent)).toEqual([false, false]);
  const opus = { ...headers, ...claude({ "representative-claim": "seven_day_opus" }) };
  expect(windowsOf(replyOf(429, "", opus), NOW)[0]).toMatchObject({ name: "7d_opus", model: "opus", isSpent: true });
  expect(refusal(429, "", opus)).toEqual({ ...spent, scope: "account_model" });
});

test("Codex's windows come from its headers, or from its refusal alone", () => {
  const body = { error: { type: "usage_limit_reached", resets_at: Number(inHours(144)) } };
  const headers = {
    ...prefixed("x-codex-primary", { "used-percent": "12.5", "window-minutes": "300", "reset-after-seconds": "3600" }),
    ...prefixed("x-codex-secondary", { "used-percent": "100", "window-minutes": "10080" }),
  };
  expect(windowsOf(replyOf(429, body, headers), NOW)).toEqual([
    { name: "5h", usedPercent: 12.5, resetsAtMs: NOW + HOUR, isSpent: false },
    { name: "7d", usedPercent: 100, resetsAtMs: NOW + 144 * HOUR, isSpent: true },
  ]);
  expect(refusal(429, body)).toEqual({ kind: "spent_window", scope: "account", canWait: false, delayMs: 144 * HOUR });
});
