import { ROUTES, STREAM_ROUTES } from "@turngate/contracts";
import { jsonSchemaOf, SCHEMAS } from "@turngate/contracts/schemas";
import * as fc from "effect/FastCheck";
import { mix } from "./arbitraries.ts";

export const ALL_ROUTES = { ...ROUTES, ...STREAM_ROUTES };

/** Never generated: a pid would name a real process for force-stop or clean to kill, and an upstream a real host. */
const NEVER = ["pid", "pids", "upstream"];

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

const INPUTS = Object.fromEntries(Object.entries(SCHEMAS).map(([name, { input }]) => [name, jsonSchemaOf(input)]));
const fieldsOf = (schema) => Object.keys(schema.properties ?? {}).filter((key) => !NEVER.includes(key));

const wild = fc.constantFrom(...WILD);
const names = fc.constantFrom(...NAMES);

/** True once in so many times. It shrinks to false. */
const oneIn = (times) => fc.nat(times - 1).map((draw) => draw === times - 1);

function fitting(schema) {
  if (schema.anyOf) return fc.oneof(...schema.anyOf.map(fitting));
  if (schema.enum) return fc.constantFrom(...schema.enum);
  const { type, minimum = 0, maximum = 100, required = [], additionalProperties: rest } = schema;
  if (type === "null") return fc.constant(null);
  if (type === "boolean") return fc.boolean();
  if (type === "string") return names;
  if (type === "array") return fc.array(fitting(schema.items), { maxLength: 2 });
  if (type === "integer" || type === "number") {
    const small = fc.nat(4).map((more) => Math.min(minimum + more, maximum));
    return fc.oneof(fc.constant(minimum), small, fc.constant(maximum));
  }
  if (type !== "object") return wild;
  if (typeof rest === "object") return fc.tuple(names, fitting(rest)).map((entry) => Object.fromEntries([entry]));
  const fields = fieldsOf(schema);
  const entries = fields.map((key) => {
    const present = fitting(schema.properties[key]).map((value) => [[key, value]]);
    if (required.includes(key)) return present;
    return fc.oneof({ arbitrary: fc.constant([]), weight: fields.length - 1 }, { arbitrary: present, weight: 2 });
  });
  return fc.tuple(...entries).map((chosen) => Object.fromEntries(chosen.flat()));
}

/** Fields that make a call likely to succeed, where the schema alone would rarely give them. */
function helpFor(name) {
  const none = fc.constant({});
  if (name === "updateSettings" || name === "previewSettings")
    return fc.constantFrom({}, { paused: false, maxWaiting: null });
  if (name !== "submit") return none;
  const id = fc.oneof(none, { arbitrary: fc.record({ id: fc.nat(1e6).map((number) => `t${number}`) }), weight: 7 });
  const kind = fc.constantFrom({}, {}, { worker: "a" }, { startNow: true });
  return fc.tuple(id, kind).map((parts) => Object.assign({}, ...parts));
}

const flawsOf = (name) =>
  fc.oneof(
    { arbitrary: fc.constant({}), weight: 8 },
    {
      arbitrary: fc.record({ wrongField: fc.tuple(fc.constantFrom(...fieldsOf(INPUTS[name]), "unknown"), wild) }),
      weight: 3,
    },
    fc.record({ missingField: fc.nat(9) }),
    fc.record({ segment: mix(URL_PIECES, 3) }),
    fc.oneof(
      fc.record({ body: fc.constantFrom(...WILD_BODIES) }),
      fc.constant({ isCutShort: true }),
      fc.record({ body: name === "wait" ? fc.constant("[]") : wild.map((value) => JSON.stringify(value)) }),
    ),
    fc.record({ suffix: fc.tuple(fc.constantFrom("?", "&", "/"), mix(URL_PIECES, 5)).map((parts) => parts.join("")) }),
    fc.constantFrom({}, {}, { method: "OPTIONS" }, { method: "TRACE" }),
  );

const plansOf = (name) =>
  fc.record({
    name: fc.constant(name),
    role: oneIn(8).map((isRare) => (isRare ? "client" : "operator")),
    fields: fieldsOf(INPUTS[name]).length > 0 ? fitting(INPUTS[name]) : fc.constant({}),
    help: helpFor(name),
    flaw: flawsOf(name),
    // Places among the recent turns, for `id` and for the fields that name a second turn.
    subject: fc.nat(11),
    other: fc.nat(11),
    ignoresState: oneIn(5),
    keepsIds: oneIn(10),
    keepsAttempt: oneIn(4),
    keepsSession: oneIn(3),
    forgetsEnded: fc.boolean(),
  });

const MIX = [
  ...Object.keys(ALL_ROUTES),
  ...Array(6).fill("submit"),
  "suspend",
  "acknowledge",
  "list",
  "startNow",
  "startNow",
  "move",
  "reportRates",
];

/** The plan of a call that fits its schema, is one field off, or is wild. */
export const plans = fc.oneof(...MIX.map(plansOf));

function inputOf(plan, turns) {
  const { name, flaw } = plan;
  const input = { ...plan.fields };
  const running = turns.filter((turn) => turn.state === "running" && (turn.worker || name !== "acknowledge"));
  const subjects = running.length > 0 && NEED_A_START.includes(name) && !plan.ignoresState ? running : turns;
  const turn = subjects[plan.subject % subjects.length];
  for (const key of ["id", "on", "parentId", "after"]) {
    if (key in input && turn && !plan.keepsIds)
      input[key] = key === "id" ? turn.id : turns[plan.other % turns.length].id;
  }
  if ("attempt" in input && turn && !plan.keepsAttempt) input.attempt = turn.attempt;
  if ("session" in input && !plan.keepsSession) input.session = "a";
  Object.assign(input, plan.help);

  if (flaw.wrongField) input[flaw.wrongField[0]] = flaw.wrongField[1];
  const keys = Object.keys(input);
  if ("missingField" in flaw) delete input[keys[flaw.missingField % keys.length]];
  // Any other wait is refused, or would rightly take up to a minute.
  if (name === "wait" && (input.timeoutMs ?? 30_000) <= 60_000 && !(input.timeoutMs < 5)) input.timeoutMs = 1;
  return input;
}

const escaped = (value) =>
  encodeURIComponent(Buffer.from(typeof value === "string" ? value : JSON.stringify(value)).toString());

/** The request that a plan stands for. `turns` are recent ones, as they were last seen. */
export function callOf(plan, turns) {
  const { flaw } = plan;
  const route = ALL_ROUTES[plan.name];
  const input = inputOf(plan, turns);
  let path = route.path.replace(/:(\w+)/g, (_, key) => {
    const value = input[key] ?? "a";
    delete input[key];
    return flaw.segment ?? escaped(value);
  });
  let body: string | Buffer | undefined;
  if (route.method === "GET" || route.method === "DELETE") {
    const pairs = Object.entries(input).map(([key, value]) => `${key}=${escaped(value)}`);
    if (pairs.length > 0) path += `?${pairs.join("&")}`;
  } else {
    body = flaw.body ?? JSON.stringify(input).slice(0, flaw.isCutShort ? -1 : undefined);
  }
  return { method: flaw.method ?? route.method, path: path + (flaw.suffix ?? ""), body };
}
