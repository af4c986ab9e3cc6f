import { ROUTES, STREAM_ROUTES } from "@turngate/contracts";
import { SCHEMAS } from "@turngate/contracts/schemas";
import * as JSONSchema from "effect/JSONSchema";

export const ALL_ROUTES = { ...ROUTES, ...STREAM_ROUTES };

/** Never generated: a pid would name a real process for force-stop to kill, and an upstream a real host. */
const NEVER = ["pid", "upstream"];

const NEED_A_START = ["acknowledge", "suspend", "backoff", "forceStop"];

const NAMES = ["a", "a", "b", "constructor", "__proto__", "é/🙂 %?#"];
const SCALARS = [
  null,
  true,
  false,
  0,
  -1,
  0.5,
  2 ** 31,
  2 ** 53,
  1e308,
  "",
  " ",
  ".",
  "..",
  "1",
  "\0",
  "\ud800",
  "'\";--\n",
];
const SHAPES = ["x".repeat(201), "x".repeat(5000), [], [null], ["a", "a"], {}, { toString: 1 }, { length: 1e9 }];
const WILD = [
  ...SCALARS,
  ...SHAPES,
  JSON.parse('{"__proto__":{"a":1}}'),
  JSON.parse(`${"[".repeat(200)}${"]".repeat(200)}`),
];
const WILD_BODIES = ["{", "\ufeff{}", "{}{}", "[".repeat(20_000), '{"attempt":1e999}', Buffer.of(0xff, 0xfe, 0)];
const URL_PIECES = [..."%/?&=+.a#;", "%00", "%ff", "%2e%2e", "%ed%a0%80", "limit=", "state=", "__proto__", "1e9", "-1"];

const definitions = {};
const INPUTS = Object.fromEntries(
  Object.entries(SCHEMAS).map(([name, { input }]) => [name, JSONSchema.fromAST(input.ast, { definitions })]),
);
const resolved = (schema) => (schema.$ref ? definitions[schema.$ref.split("/").at(-1)] : schema);
const fieldsOf = (schema) => Object.keys(resolved(schema).properties ?? {}).filter((key) => !NEVER.includes(key));

function valueOf(random, described) {
  const { below, pick } = random;
  const schema = resolved(described);
  if (schema.anyOf) return valueOf(random, pick(schema.anyOf));
  if (schema.enum) return pick(schema.enum);
  const { type, minimum = 0, maximum = 100, required = [], additionalProperties: rest } = schema;
  if (type === "null") return null;
  if (type === "boolean") return below(2) === 0;
  if (type === "string") return pick(NAMES);
  if (type === "array") return Array.from({ length: below(3) }, () => valueOf(random, schema.items));
  if (type === "integer" || type === "number") return pick([minimum, Math.min(minimum + below(5), maximum), maximum]);
  if (type !== "object") return pick(WILD);
  if (typeof rest === "object") return Object.fromEntries([[pick(NAMES), valueOf(random, rest)]]);
  const fields = fieldsOf(schema);
  const chosen = fields.filter((key) => required.includes(key) || below(fields.length + 1) < 2);
  return Object.fromEntries(chosen.map((key) => [key, valueOf(random, schema.properties[key])]));
}

const escaped = (value) =>
  encodeURIComponent(Buffer.from(typeof value === "string" ? value : JSON.stringify(value)).toString());

/** A call that fits its schema, is one field off, or is wild. `turns` are recent ones, as they were last seen. */
export function generateCall(random, name, turns) {
  const { below, pick, mix } = random;
  const route = ALL_ROUTES[name];
  const input = { ...valueOf(random, fieldsOf(INPUTS[name]).length > 0 ? INPUTS[name] : { type: "object" }) };
  const running = turns.filter((turn) => turn.state === "running" && (turn.worker || name !== "acknowledge"));
  const turn = pick(running.length > 0 && NEED_A_START.includes(name) && below(5) > 0 ? running : turns);
  for (const key of ["id", "on", "parentId", "after"]) {
    if (key in input && turn && below(10) > 0) input[key] = key === "id" ? turn.id : pick(turns).id;
  }
  if ("attempt" in input && turn && below(4) > 0) input.attempt = turn.attempt;
  if (name === "submit") {
    if (below(8) > 0) input.id = `t${below(1e6)}`;
    const isDurable = below(4) === 0;
    if (isDurable) input.worker = "a";
    else if (below(4) === 0) input.startNow = true;
  }
  if ("session" in input && below(3) > 0) input.session = "a";
  if (name === "updateSettings" && below(2) === 0) Object.assign(input, { paused: false, maxWaiting: null });

  const flaw = below(16);
  if (flaw < 3) input[pick([...fieldsOf(INPUTS[name]), "unknown"])] = pick(WILD);
  if (flaw === 3) delete input[pick(Object.keys(input))];
  // Any other wait is refused, or would rightly take up to a minute.
  if (name === "wait" && (input.timeoutMs ?? 30_000) <= 60_000 && !(input.timeoutMs < 5)) input.timeoutMs = 1;

  let path = route.path.replace(/:(\w+)/g, (_, key) => {
    const value = input[key] ?? "a";
    delete input[key];
    return flaw === 4 ? mix(URL_PIECES, 4) : escaped(value);
  });
  let body: string | Buffer | undefined;
  if (route.method === "GET" || route.method === "DELETE") {
    const pairs = Object.entries(input).map(([key, value]) => `${key}=${escaped(value)}`);
    if (pairs.length > 0) path += `?${pairs.join("&")}`;
  } else {
    body = JSON.stringify(input);
    if (flaw === 5)
      body = pick([pick(WILD_BODIES), body.slice(0, -1), name === "wait" ? "[]" : JSON.stringify(pick(WILD))]);
  }
  if (flaw === 6) path += pick(["?", "&", "/"]) + mix(URL_PIECES, 6);
  const method = flaw === 7 && below(2) === 0 ? pick(["OPTIONS", "TRACE"]) : route.method;
  return { method, path, body };
}
