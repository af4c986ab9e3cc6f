import * as Schema from "effect/Schema";
import * as AST from "effect/SchemaAST";
import { BOUNDS } from "../bounds.ts";
import type * as Types from "../settings.ts";
import { Duration, type Fields, Flag, integer, Name, number, object, optional } from "./fields.ts";

/** The same shape with every field optional and, in a patch, nullable. */
function loosen(ast: AST.AST, nullable: boolean): AST.AST {
  if (AST.isUnion(ast)) return AST.Union.make(ast.types.map((type) => loosen(type, nullable)));
  if (!AST.isTypeLiteral(ast)) return ast;
  const member = (type: AST.AST): AST.AST =>
    nullable ? AST.Union.make([loosen(type, true), Schema.Null.ast]) : loosen(type, false);
  return new AST.TypeLiteral(
    ast.propertySignatures.map(({ name, type }) => new AST.PropertySignature(name, member(type), true, true)),
    ast.indexSignatures.map(({ parameter, type }) => new AST.IndexSignature(parameter, member(type), true)),
  );
}

function byName<Value>(value: Schema.Schema<Value>): Schema.Schema<Record<string, Value>> {
  return Schema.Record({ key: Name, value });
}

const Reading = number(0, 100);

export const Threshold = object<Types.Threshold>({ enter: Reading, stay: Reading }, "Threshold");

const Signal = object<Types.SignalThresholds>(
  { elevated: Threshold, severe: Schema.NullOr(Threshold) },
  "SignalThresholds",
);

const hostFields: Fields<Types.HostSettings> = {
  maxRunningTurns: Schema.NullOr(integer(1, BOUNDS.maxRunningTurns)),
  interactiveSlots: integer(0, BOUNDS.maxRunningTurns),
  maxRunningTools: Schema.NullOr(integer(1, BOUNDS.maxRunningTurns)),
  paceByHostLoad: Flag,
  pacing: object<Types.PacingSettings>({
    intervalMs: integer(1, BOUNDS.durationMs),
    cpuBusy: Threshold,
    memorySome: Signal,
    memoryFull: Signal,
    cgroupMemoryFull: Signal,
    ioFull: Signal,
    macosLevel: Signal,
    availableMemory: Signal,
  }),
  memory: object<Types.MemorySettings>({
    forecast: Flag,
    defaultTurnBytes: Schema.NullOr(integer(0)),
    floorBytes: Schema.NullOr(integer(0)),
    rampMs: Duration,
    caution: Reading,
    guard: Flag,
    maxPauseMs: Duration,
  }),
  cpu: object<Types.CpuSettings>({ forecast: Flag }),
};

const OwnCap = Schema.NullOr(Schema.Union(integer(1, BOUNDS.maxRunningTurns), Schema.Literal("none")));

const HostOverrides = Schema.make<Types.Settings["hosts"][string]>(
  loosen(Schema.Struct({ ...hostFields, maxRunningTurns: OwnCap, maxRunningTools: OwnCap }).ast, false),
);

const quotaFields: Fields<Types.QuotaSettings> = {
  maxConcurrent: optional(
    Schema.Union(integer(1), object<Types.AdaptiveLimit>({ min: integer(1), max: integer(1) })).annotations({
      description: 'a whole number from 1, or { "min": a, "max": b }',
    }),
  ),
  requestsPerMinute: optional(integer(1)),
  tokensPerMinute: optional(integer(1)),
  burstMs: optional(integer(1, BOUNDS.durationMs)),
};

const Quota = object<Types.QuotaSettings>(quotaFields, "QuotaSettings");

const Price = number(0, BOUNDS.pricePerMillion);

const modelFields: Fields<Types.ModelSettings> = {
  ...quotaFields,
  inputPricePerMillion: optional(Price),
  cachedInputPricePerMillion: optional(Price),
  cacheWritePricePerMillion: optional(Price),
  outputPricePerMillion: optional(Price),
};

const Model = object<Types.ModelSettings>(modelFields, "ModelSettings");

const Weight = number(1 / BOUNDS.tenantWeight, BOUNDS.tenantWeight);

const Tenant = object<Types.TenantSettings>(
  {
    weight: optional(Weight),
    paused: optional(Flag),
    maxWaiting: optional(integer(1, BOUNDS.maxWaiting)),
    maxConcurrent: optional(integer(1)),
    requestsPerMinute: optional(integer(1)),
    tokensPerMinute: optional(integer(1)),
  },
  "TenantSettings",
);

const UPSTREAM_LENGTH = 2000;

function isUpstream(text: string): boolean {
  if (text.length > UPSTREAM_LENGTH || !/^https?:\/\/[^\s\p{Cc}?#\\]+$/iu.test(text) || !URL.canParse(text))
    return false;
  const { username, password } = new URL(text);
  return username === "" && password === "";
}

const Upstream: Schema.Schema<string> = Schema.String.pipe(
  Schema.filter(isUpstream, {
    description: "an http or https URL without credentials, query or fragment",
    jsonSchema: { format: "uri", maxLength: UPSTREAM_LENGTH },
    // A refused URL may hold a key, which must not reach a log.
    secret: true,
  }),
);

export const Settings = object<Types.Settings>(
  {
    ...hostFields,
    paused: Flag,
    maxWaiting: integer(1, BOUNDS.maxWaiting),
    stopGraceMs: Duration,
    historyMs: Duration,
    maxHistory: integer(0),
    hosts: byName(HostOverrides),
    providers: byName(
      object<Types.ProviderSettings>({
        ...modelFields,
        upstream: optional(Upstream),
        idleTimeoutMs: optional(integer(1, BOUNDS.durationMs)),
        backgroundUntilPercent: optional(integer(1, 100)),
        models: optional(byName(Model)),
      }),
    ),
    pools: byName(Quota),
    tenants: byName(Tenant),
    heavyCommands: byName(Flag),
    agentsMayOperate: Flag,
  },
  "Settings",
);

export const SettingsPatch = Schema.make<Types.SettingsPatch>(loosen(Settings.ast, true));
