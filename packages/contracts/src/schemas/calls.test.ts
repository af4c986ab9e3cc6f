import { describe, expect, it } from "vitest";
import { BOUNDS, TurngateError } from "../index.ts";
import { decodeInput, jsonSchemaOf, SCHEMAS } from "./index.ts";

function refusal(name, input) {
  try {
    decodeInput(name, input);
  } catch (error) {
    expect(error).toBeInstanceOf(TurngateError);
    expect(error.message).toMatch(/^\P{Cc}{1,400}$/u);
    return error;
  }
  throw new Error("The input was accepted");
}

const nested = (depth) => Array.from({ length: depth }).reduce((inner) => [inner], 1);

describe("decodeInput", () => {
  it("drops absent fields, and keeps a null payload", () => {
    expect(decodeInput("submit", { id: "a", label: undefined, threadId: null, payload: null })).toStrictEqual({
      id: "a",
      payload: null,
    });
    expect(decodeInput("status", undefined)).toEqual({});
  });

  it("accepts values at their bounds", () => {
    const spec = {
      id: "😀".repeat(BOUNDS.nameLength),
      threadId: "a/b ?#%",
      label: "\n\u001b".repeat(BOUNDS.labelLength / 2),
      waitTimeoutMs: 0,
      payload: nested(BOUNDS.jsonDepth),
    };
    expect(decodeInput("submit", spec)).toEqual(spec);
    expect(decodeInput("submit", { payload: "x".repeat(BOUNDS.payloadBytes - 2) }).payload).toBeDefined();
    expect(decodeInput("wait", { id: "a", timeoutMs: 0 })).toEqual({ id: "a", timeoutMs: 0 });
  });

  it("does not share the caller's list of pools", () => {
    const pools = ["a"];
    const spec = decodeInput("submit", { pools });
    pools.push("b");
    expect(spec.pools).toEqual(["a"]);
  });

  const cycle = {};
  cycle.self = cycle;

  it.each([
    ["submit", { id: "" }, "id"],
    ["submit", { id: ".." }, "id"],
    ["submit", { id: "a\nb" }, "id"],
    ["submit", { id: "\ud800" }, "id"],
    ["submit", { id: "x".repeat(100_000) }, "id"],
    ["submit", { label: "x".repeat(BOUNDS.labelLength + 1) }, "label"],
    ["submit", { kind: "job" }, "kind"],
    ["submit", { leaseMs: 99 }, "leaseMs"],
    ["submit", { memoryBytes: 1.5 }, "memoryBytes"],
    ["submit", { estimatedTokens: Number.POSITIVE_INFINITY }, "estimatedTokens"],
    ["submit", { held: "yes" }, "held"],
    ["submit", { model: "m" }, "model"],
    ["submit", { blocksParent: true }, "blocksParent"],
    ["submit", { ifLost: "requeue" }, "ifLost"],
    ["submit", { pools: ["a", "a"] }, "pools"],
    ["submit", { pools: [""] }, "pools"],
    ["submit", { pools: Object.assign([], { 1: "a" }) }, "pools"],
    ["reportWindows", { provider: "p", account: "a", windows: [{ name: "w" }] }, "windows"],
    ["submit", { pools: Array.from({ length: 17 }, (_, index) => `p${index}`) }, "pools"],
    ["submit", { payload: cycle }, "payload"],
    ["submit", { payload: nested(BOUNDS.jsonDepth + 1) }, "payload"],
    ["submit", { payload: nested(100_000) }, "payload"],
    ["submit", { payload: { a: [1n] } }, "payload.a.0"],
    ["submit", { payload: { a: Number.NaN } }, "payload.a"],
    ["submit", { payload: { a: () => 1 } }, "payload.a"],
    ["submit", { payload: new Date() }, "payload"],
    ["submit", { unheardOf: null }, "unheardOf"],
    ["submit", JSON.parse('{"__proto__":{}}'), "__proto__"],
    ["submit", [], undefined],
    ["get", {}, "id"],
    ["wait", { id: "a", timeoutMs: 60_001 }, "timeoutMs"],
    ["finish", { id: "a", usage: { inputTokens: -1 } }, "usage.inputTokens"],
    ["finish", { id: "a", outcome: "lost" }, "outcome"],
    ["list", { limit: 0 }, "limit"],
    ["status", { verbose: true }, "verbose"],
    ["updateSettings", null, undefined],
    ["updateSettings", { a: nested(100) }, undefined],
  ])("refuses bad input %# to %s", (name, input, field) => {
    expect(refusal(name, input)).toMatchObject({ code: "invalid_request", field });
  });

  it("measures a payload in bytes of JSON, however it is built", () => {
    const doubled = Array.from({ length: 60 }).reduce((inner) => [inner, inner], 1);
    for (const payload of ["x".repeat(BOUNDS.payloadBytes - 1), "é".repeat(BOUNDS.payloadBytes / 2), doubled]) {
      expect(refusal("submit", { payload })).toMatchObject({ code: "too_large", field: "payload" });
    }
  });

  it("says how to fix the input", () => {
    expect(refusal("submit", { thread_id: "a" }).message).toBe(
      "thread_id is not a known field: did you mean threadId?",
    );
    expect(refusal("renew", { id: "a", x: 1 }).message).toBe("x is not a known field: use one of id, attempt, pid");
    expect(refusal("list", { limit: "ten" }).message).toBe('limit must be a whole number from 1 to 1000; got "ten"');
  });
});

/** The paths at which a JSON Schema takes text, a number or a list of any size. */
function unbounded(schema, path) {
  const { type, anyOf = [], properties = {}, items, propertyNames, additionalProperties: rest } = schema;
  const bound = { string: "maxLength", number: "maximum", integer: "maximum", array: "maxItems" }[type];
  return [
    ...(bound && !(bound in schema) && !schema.enum ? [path] : []),
    ...[...anyOf, items, propertyNames, rest].flatMap((part) => (part ? unbounded(part, path) : [])),
    ...Object.entries(properties).flatMap(([name, field]) => unbounded(field, `${path}.${name}`)),
  ];
}

it("bounds every input, but for the times that a host measures", () => {
  const found = Object.entries(SCHEMAS).flatMap(([name, { input }]) => unbounded(jsonSchemaOf(input), name));
  expect(found, "Give the field a type from values.ts").toEqual([
    "sessionEvent.activity.sinceMs",
    "sessionEvent.line.ageMs",
  ]);
});
