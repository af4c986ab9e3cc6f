// Made from the contracts' types by `npm run api`. Do not edit.
import * as contracts from "../index.ts";
import * as s from "./schema.ts";
import * as values from "./values.ts";

const TurnKind = s.named("TurnKind", s.oneOf(contracts.TURN_KINDS));
const Label = values.AtMost(contracts.BOUNDS.labelLength, s.string);
const Priority = s.named("Priority", s.oneOf(contracts.PRIORITIES));
const Count = values.Integer(0);
const Cores = values.Decimal(0, contracts.BOUNDS.cpuCores);
const Pid = values.Integer(1, 2_147_483_647);
const Duration = values.Integer(0, contracts.BOUNDS.durationMs);
const PositiveDuration = values.Integer(1, contracts.BOUNDS.durationMs);
const Positive = values.Integer(1);
const Lease = values.Integer(contracts.BOUNDS.minLeaseMs, contracts.BOUNDS.maxLeaseMs);
const TurnSpec = s.named("TurnSpec", s.struct({
  id: s.optional(values.Name),
  kind: s.optional(TurnKind),
  threadId: s.optional(values.Name),
  label: s.optional(Label),
  priority: s.optional(Priority),
  tenant: s.optional(values.Name),
  provider: s.optional(values.Name),
  model: s.optional(values.Name),
  account: s.optional(values.Name),
  pools: s.optional(values.AtMost(contracts.BOUNDS.poolsPerTurn, s.list(values.Name))),
  estimatedTokens: s.optional(Count),
  memoryBytes: s.optional(Count),
  cpuCores: s.optional(Cores),
  isCommand: s.optional(s.boolean),
  pid: s.optional(Pid),
  profile: s.optional(values.Name),
  parentId: s.optional(values.Name),
  blocksParent: s.optional(s.boolean),
  callerId: s.optional(values.Name),
  worker: s.optional(values.Name),
  payload: s.optional(values.Payload),
  ifLost: s.optional(s.union(s.literal("end"), s.literal("requeue"))),
  held: s.optional(s.boolean),
  preparing: s.optional(s.boolean),
  startNow: s.optional(s.boolean),
  waitTimeoutMs: s.optional(Duration),
  runTimeoutMs: s.optional(PositiveDuration),
  idleTimeoutMs: s.optional(PositiveDuration),
  maxTokens: s.optional(Positive),
  stopGraceMs: s.optional(Duration),
  leaseMs: s.optional(Lease),
  host: s.optional(values.Name),
  traceparent: s.optional(Label),
}));
const TurnState = s.named("TurnState", s.oneOf(contracts.TURN_STATES));
const Outcome = s.named("Outcome", s.oneOf(contracts.OUTCOMES));
const EndCode = s.named("EndCode", s.union(s.literal("error"), s.literal("exit"), s.literal("removed"), s.literal("stopped"), s.literal("forced"), s.literal("run_timeout"), s.literal("idle_timeout"), s.literal("wait_timeout"), s.literal("shutdown"), s.literal("holder_lost"), s.literal("attempts_exhausted"), s.literal("parent_ended"), s.literal("deadlock"), s.literal("out_of_memory"), s.literal("budget_exceeded"), values.Name));
const EndReason = s.named("EndReason", s.struct({
  code: EndCode,
  message: s.string,
}));
const Usage = s.named("Usage", s.struct({
  inputTokens: s.optional(Count),
  cachedInputTokens: s.optional(Count),
  cacheWriteTokens: s.optional(Count),
  outputTokens: s.optional(Count),
  outputLimitedApart: s.optional(s.boolean),
  cachedInputExempt: s.optional(s.boolean),
}));
const Waits = s.named("Waits", s.record(s.string, s.number));
const WaitReason = s.named("WaitReason", s.union(s.literal("held"), s.literal("preparing"), s.literal("thread_order"), s.literal("holder_away"), s.literal("backoff"), s.literal("paused"), s.literal("usage_window"), s.literal("budget"), s.literal("cooldown"), s.literal("provider_limit"), s.literal("model_limit"), s.literal("pool_limit"), s.literal("tenant_limit"), s.literal("rate_limit"), s.literal("capacity"), s.literal("tool_limit"), s.literal("host_load"), s.literal("host_memory"), s.literal("host_cpu"), s.literal("delegated"), values.Name));
const WaitingOn = s.named("WaitingOn", s.struct({
  reason: WaitReason,
  message: s.string,
  position: s.union(Positive, s.nothing),
  blockedBy: s.list(values.Name),
  estimatedStartAt: s.union(values.Time, s.nothing),
}));
const Turn = s.named("Turn", s.struct({
  id: values.Name,
  seq: Positive,
  place: s.optional(Positive),
  kind: TurnKind,
  threadId: s.union(values.Name, s.nothing),
  label: s.union(Label, s.nothing),
  priority: Priority,
  tenant: s.union(values.Name, s.nothing),
  provider: s.union(values.Name, s.nothing),
  model: s.union(values.Name, s.nothing),
  account: s.union(values.Name, s.nothing),
  pools: values.AtMost(contracts.BOUNDS.poolsPerTurn, s.list(values.Name)),
  estimatedTokens: s.union(Count, s.nothing),
  memoryBytes: s.union(Count, s.nothing),
  cpuCores: s.union(Cores, s.nothing),
  profile: s.union(values.Name, s.nothing),
  parentId: s.union(values.Name, s.nothing),
  blocksParent: s.boolean,
  callerId: s.union(values.Name, s.nothing),
  worker: s.union(values.Name, s.nothing),
  payload: s.optional(values.Payload),
  ifLost: s.union(s.literal("end"), s.literal("requeue")),
  held: s.boolean,
  preparing: s.boolean,
  startNow: s.boolean,
  waitTimeoutMs: s.union(Duration, s.nothing),
  runTimeoutMs: s.union(PositiveDuration, s.nothing),
  idleTimeoutMs: s.union(PositiveDuration, s.nothing),
  maxTokens: s.union(Positive, s.nothing),
  leaseMs: Lease,
  host: s.union(values.Name, s.nothing),
  traceparent: s.optional(Label),
  state: TurnState,
  outcome: s.union(Outcome, s.nothing),
  endReason: s.union(EndReason, s.nothing),
  attempt: Count,
  excusedAttempts: Count,
  rateLimited: Count,
  stop: s.union(s.literal("requested"), s.literal("forced"), s.nothing),
  stopReason: s.union(EndReason, s.nothing),
  paused: s.boolean,
  pausedMs: s.number,
  operatedBy: s.union(Label, s.nothing),
  usage: s.union(Usage, s.nothing),
  requestUsage: s.union(Usage, s.nothing),
  peakBytes: s.union(s.number, s.nothing),
  cpuMs: s.union(s.number, s.nothing),
  waitedMs: Waits,
  canStartNow: s.boolean,
  submittedAt: values.Time,
  startedAt: s.union(values.Time, s.nothing),
  endedAt: s.union(values.Time, s.nothing),
  waitingOn: s.union(WaitingOn, s.nothing),
}));
const ListedSpec = s.merge(s.omit(TurnSpec, s.union(s.literal("id"), s.literal("pid"), s.literal("startNow"))), s.struct({ id: values.Name }));
const Empty = s.record(s.union(), s.union());
const OnTurn = (Body: s.Schema = Empty): s.Schema => s.struct({ input: s.merge(s.struct({ id: values.Name }), Body), output: Turn });
const ListQuery = s.named("ListQuery", s.struct({
  state: s.optional(s.union(TurnState, s.literal("live"))),
  threadId: s.optional(values.Name),
  worker: s.optional(values.Name),
  parentId: s.optional(values.Name),
  callerId: s.optional(values.Name),
  provider: s.optional(values.Name),
  tenant: s.optional(values.Name),
  kind: s.optional(TurnKind),
  priority: s.optional(Priority),
  outcome: s.optional(Outcome),
  search: s.optional(Label),
  exactFirst: s.optional(s.boolean),
  foldRequests: s.optional(s.boolean),
  order: s.optional(s.union(s.literal("oldest"), s.literal("newest"))),
  after: s.optional(values.Name),
  limit: s.optional(values.Integer(1, contracts.BOUNDS.pageSize)),
}));
const TurnPage = s.named("TurnPage", s.struct({
  turns: s.list(Turn),
  next: s.union(s.string, s.nothing),
  withRequests: s.optional(s.list(values.Name)),
}));
const WaitBody = s.named("WaitBody", s.struct({
  timeoutMs: s.optional(values.Integer(0, contracts.BOUNDS.waitCallMs)),
  knownReason: s.optional(WaitReason),
  until: s.optional(s.union(s.literal("start"), s.literal("stop"), s.literal("end"))),
}));
const Attempted = s.struct({
  attempt: s.optional(Count),
});
const RenewBody = s.named("RenewBody", s.merge(Attempted, s.struct({
  pid: s.optional(Pid),
})));
const FinishBody = s.named("FinishBody", s.merge(Attempted, s.struct({
  outcome: s.optional(s.union(s.literal("completed"), s.literal("failed"), s.literal("cancelled"))),
  usage: s.optional(Usage),
  message: s.optional(values.AtMost(contracts.BOUNDS.messageLength, s.string)),
  code: s.optional(EndCode),
})));
const BackoffBody = s.named("BackoffBody", s.merge(Attempted, s.struct({
  retryAfterMs: s.optional(Duration),
  scope: s.optional(s.union(s.literal("turn"), s.literal("model"), s.literal("provider"), s.literal("account"), s.literal("account_model"))),
  provider: s.optional(values.Name),
  model: s.optional(values.Name),
  usage: s.optional(Usage),
})));
const Precondition = s.named("Precondition", s.struct({
  ifState: s.optional(TurnState),
  ifAttempt: s.optional(Count),
}));
const CancelBody = s.named("CancelBody", s.merge(Precondition, s.struct({
  ifWaiting: s.optional(s.boolean),
})));
const UpdateBody = s.named("UpdateBody", s.merge(Precondition, s.struct({
  label: s.optional(s.union(Label, s.nothing)),
  payload: s.optional(values.Payload),
  priority: s.optional(Priority),
  provider: s.optional(s.union(values.Name, s.nothing)),
  model: s.optional(s.union(values.Name, s.nothing)),
})));
const MoveBody = s.named("MoveBody", s.merge(Precondition, s.struct({
  before: s.union(values.Name, s.nothing),
})));
const Balance = values.Decimal(-9_007_199_254_740_991);
const ReportedRate = s.named("ReportedRate", s.struct({
  capacity: values.Decimal(1),
  remaining: Balance,
  perMinute: values.Decimal(0),
}));
const ReportedRates = s.named("ReportedRates", s.struct({
  requests: s.optional(ReportedRate),
  tokens: s.optional(ReportedRate),
  outputTokens: s.optional(ReportedRate),
}));
const ResumeBody = s.named("ResumeBody", s.merge(Attempted, s.struct({
  key: s.optional(values.Name),
})));
const SuspendBody = s.named("SuspendBody", s.merge(ResumeBody, s.struct({
  on: s.optional(values.Name),
  leaseMs: s.optional(Lease),
})));
const ThreadChange = s.named("ThreadChange", s.struct({
  threadId: values.Name,
  changed: Count,
}));
const WorkerSession = s.named("WorkerSession", s.struct({
  worker: values.Name,
  session: values.Name,
}));
const SessionEventType = s.named("SessionEventType", s.oneOf(contracts.SESSION_EVENTS));
const AgentMode = s.named("AgentMode", s.oneOf(contracts.AGENT_MODES));
const FilePath = values.AtMost(4096, s.string);
const ProcessIdentity = s.named("ProcessIdentity", s.struct({
  pid: Pid,
  startTime: values.Name,
}));
const SessionSource = s.named("SessionSource", s.struct({
  agent: values.Name,
  threadId: values.Name,
  title: values.Name,
  mode: s.optional(AgentMode),
  project: s.optional(values.Name),
  cwd: s.optional(FilePath),
  process: s.optional(ProcessIdentity),
  agentProcess: s.optional(ProcessIdentity),
  marks: s.optional(values.AtMost(8, s.list(Label))),
  recordPath: s.optional(FilePath),
}));
const Weight = s.named("Weight", s.oneOf(contracts.WEIGHTS));
const CommandKind = s.named("CommandKind", s.struct({
  profile: values.Name,
  label: Label,
  weight: Weight,
  isPinned: s.optional(s.boolean),
  parts: s.optional(values.AtMost(200, s.list(values.Name))),
  usesDaemon: s.optional(s.boolean),
}));
const Activity = s.named("Activity", s.struct({
  state: s.union(s.literal("busy"), s.literal("asking"), s.literal("idle")),
  sinceMs: s.number,
  outcome: s.optional(s.union(s.literal("failed"), s.literal("cancelled"))),
}));
const Ancestor = s.named("Ancestor", s.merge(ProcessIdentity, s.struct({
  ageMs: s.number,
})));
const SessionEvent = s.named("SessionEvent", s.struct({
  type: SessionEventType,
  source: SessionSource,
  id: values.Name,
  subagent: s.optional(values.Name),
  subagents: s.optional(values.AtMost(1000, s.list(values.Name))),
  callId: s.optional(values.Name),
  command: s.optional(CommandKind),
  outcome: s.optional(s.union(s.literal("failed"), s.literal("cancelled"))),
  activity: s.optional(Activity),
  hookPid: s.optional(Pid),
  line: s.optional(values.AtMost(256, s.list(Ancestor))),
  outerTurnId: s.optional(values.Name),
}));
const Owner = s.named("Owner", s.struct({
  parentOfTurn: s.union(values.Name, s.nothing),
  parentOfTool: s.union(values.Name, s.nothing),
  label: s.union(Label, s.nothing),
}));
const Pids = values.AtMost(contracts.BOUNDS.pageSize, s.list(Pid));
const Profile = s.named("Profile", s.struct({
  name: values.Name,
  runs: Count,
  usualBytes: s.union(s.number, s.nothing),
  largestBytes: s.union(s.number, s.nothing),
  cores: s.union(s.number, s.nothing),
  weight: s.union(s.literal("heavy"), s.literal("light"), s.nothing),
  lastRunAt: values.Time,
}));
const CooldownStatus = s.named("CooldownStatus", s.struct({
  provider: values.Name,
  model: s.union(values.Name, s.nothing),
  account: s.optional(values.Name),
  until: values.Time,
}));
const Cooldowns = s.named("Cooldowns", s.struct({
  cooldowns: s.list(CooldownStatus),
}));
const CooldownScope = s.named("CooldownScope", s.struct({
  provider: values.Name,
  model: s.optional(values.Name),
  account: s.optional(values.Name),
}));
const CooldownBody = s.named("CooldownBody", s.merge(CooldownScope, s.struct({
  durationMs: Duration,
  atLeast: s.optional(s.boolean),
})));
const Percent = values.Decimal(0, 100);
const WindowReport = s.named("WindowReport", s.struct({
  name: values.Name,
  model: s.optional(values.Name),
  usedPercent: s.optional(Percent),
  resetsInMs: Duration,
  spent: s.optional(s.boolean),
}));
const WindowsBody = s.named("WindowsBody", s.struct({
  provider: values.Name,
  account: values.Name,
  windows: values.AtMost(contracts.BOUNDS.windowsPerAccount, s.list(WindowReport)),
  labelsAgeMs: s.optional(Duration),
}));
const WindowStatus = s.named("WindowStatus", s.struct({
  name: values.Name,
  model: s.union(values.Name, s.nothing),
  usedPercent: s.union(Percent, s.nothing),
  resetsAt: values.Time,
  spent: s.boolean,
  holdsTurnsUntil: s.union(values.Time, s.nothing),
  holdsBackgroundUntil: s.union(values.Time, s.nothing),
}));
const AccountStatus = s.named("AccountStatus", s.struct({
  provider: values.Name,
  account: values.Name,
  windows: s.list(WindowStatus),
}));
const StatusQuery = s.named("StatusQuery", s.struct({
  fresh: s.optional(s.boolean),
}));
const Counts = s.named("Counts", s.struct({
  running: Count,
  suspended: Count,
  waiting: Count,
}));
const Pressure = s.named("Pressure", s.oneOf(contracts.PRESSURES));
const PressureSignal = s.named("PressureSignal", s.oneOf(contracts.PRESSURE_SIGNALS));
const SignalName = s.named("SignalName", s.union(PressureSignal, s.literal("cpu")));
const SignalStatus = s.named("SignalStatus", s.struct({
  name: SignalName,
  value: s.union(s.number, s.nothing),
  level: Pressure,
}));
const MemoryStatus = s.named("MemoryStatus", s.struct({
  totalBytes: s.number,
  availableBytes: s.number,
  promisedBytes: s.number,
  floorBytes: s.number,
  reserveBytes: s.number,
  toolRoomBytes: s.number,
  spareBytes: s.number,
}));
const CpuStatus = s.named("CpuStatus", s.struct({
  cores: s.number,
  usedCores: s.number,
  promisedCores: s.number,
  spareCores: s.number,
}));
const GuardAct = s.named("GuardAct", s.struct({
  at: values.Time,
  act: s.oneOf(contracts.GUARD_ACTS),
  label: s.string,
  owner: s.string,
  turnId: s.union(values.Name, s.nothing),
  threadId: s.union(values.Name, s.nothing),
  bytes: s.number,
  availableBytes: s.number,
  message: s.string,
}));
const PausedCommand = s.named("PausedCommand", s.merge(s.pick(GuardAct, s.union(s.literal("label"), s.literal("owner"), s.literal("turnId"), s.literal("threadId"), s.literal("bytes"))), s.struct({
  pausedMs: s.number,
})));
const GuardStatus = s.named("GuardStatus", s.struct({
  isShort: s.boolean,
  pauseBelowBytes: s.number,
  paused: s.list(PausedCommand),
  culprit: s.union(s.struct({ name: s.string, bytes: s.number }), s.nothing),
  acts: s.list(GuardAct),
}));
const Expectation = s.named("Expectation", s.struct({
  expected: s.number,
  basis: s.union(s.literal("declared"), s.literal("learned"), s.literal("default")),
  used: s.union(s.number, s.nothing),
  promised: s.number,
}));
const TurnForecast = s.named("TurnForecast", s.struct({
  id: values.Name,
  kind: TurnKind,
  label: s.union(Label, s.nothing),
  profile: s.union(values.Name, s.nothing),
  memory: Expectation,
  cpu: Expectation,
}));
const ResourceUse = s.named("ResourceUse", s.struct({
  bytes: s.number,
  cores: s.number,
}));
const ProcessStatus = s.named("ProcessStatus", s.merge(ResourceUse, s.struct({
  pid: Pid,
  name: s.string,
  ageMs: s.number,
})));
const CommandStatus = s.named("CommandStatus", s.merge(ProcessStatus, s.struct({
  state: s.union(s.literal("running"), s.literal("paused"), s.literal("quiet")),
  toolId: s.union(values.Name, s.nothing),
})));
const SessionStatus = s.named("SessionStatus", s.merge(ResourceUse, s.struct({
  id: s.string,
  label: s.string,
  agent: s.union(values.Name, s.nothing),
  threadId: s.union(values.Name, s.nothing),
  project: s.union(values.Name, s.nothing),
  terminal: s.union(values.Name, s.nothing),
  state: s.union(s.literal("idle"), s.literal("waiting"), s.literal("working"), s.literal("asking"), s.literal("ended")),
  turnId: s.union(values.Name, s.nothing),
  pid: s.union(Pid, s.nothing),
  ageMs: s.union(s.number, s.nothing),
  own: ResourceUse,
  helpers: s.list(ProcessStatus),
  commands: s.list(CommandStatus),
  leftovers: s.list(ProcessStatus),
})));
const Program = s.named("Program", s.merge(ResourceUse, s.struct({
  name: s.string,
  count: Count,
  largestBytes: s.number,
})));
const Unowned = s.named("Unowned", s.merge(ResourceUse, s.struct({
  programs: s.list(Program),
})));
const Leftover = s.named("Leftover", s.merge(ProcessIdentity, s.struct({
  turnId: values.Name,
  name: s.string,
  bytes: s.number,
  ageMs: s.number,
})));
const HeavyTurn = s.named("HeavyTurn", s.struct({
  id: values.Name,
  threadId: s.union(values.Name, s.nothing),
  label: s.union(Label, s.nothing),
  bytes: s.number,
}));
const HostStatus = s.named("HostStatus", s.struct({
  name: values.Name,
  silent: s.boolean,
  leader: s.boolean,
  running: Count,
  maxRunningTurns: s.union(Count, s.nothing),
  runningTools: Count,
  maxRunningTools: s.union(Count, s.nothing),
  paceByHostLoad: s.boolean,
  pressure: Pressure,
  cpuBusy: s.boolean,
  signals: s.list(SignalStatus),
  memory: s.union(MemoryStatus, s.nothing),
  cpu: s.union(CpuStatus, s.nothing),
  guard: s.union(GuardStatus, s.nothing),
  promises: s.list(TurnForecast),
  next: s.union(TurnForecast, s.nothing),
  sessions: s.list(SessionStatus),
  unowned: s.union(Unowned, s.nothing),
  leftovers: s.list(Leftover),
  heaviest: s.list(HeavyTurn),
}));
const Budget = s.named("Budget", s.struct({
  tokens: s.optional(Positive),
  cost: s.optional(values.Decimal(0.000001, 1e15)),
  per: s.union(s.literal("day"), s.literal("week"), s.literal("month")),
}));
const BudgetStatus = s.named("BudgetStatus", s.merge(Budget, s.struct({
  spentTokens: s.number,
  spentCost: s.number,
  unpricedTokens: s.number,
  isSpent: s.boolean,
  resetsAt: values.Time,
})));
const QuotaStatus = s.named("QuotaStatus", s.struct({
  kind: s.union(s.literal("provider"), s.literal("model"), s.literal("pool"), s.literal("account")),
  name: values.Name,
  provider: s.union(values.Name, s.nothing),
  account: s.optional(values.Name),
  running: Count,
  waiting: Count,
  maxConcurrent: s.union(s.number, s.nothing),
  requestsPerMinute: s.union(s.number, s.nothing),
  tokensPerMinute: s.union(s.number, s.nothing),
  requestsAvailable: s.union(s.number, s.nothing),
  tokensAvailable: s.union(s.number, s.nothing),
  cooldownUntil: s.union(values.Time, s.nothing),
  budget: s.optional(BudgetStatus),
}));
const TenantStatus = s.named("TenantStatus", s.struct({
  name: values.Name,
  weight: s.number,
  paused: s.boolean,
  share: s.number,
  budget: s.optional(BudgetStatus),
  running: Count,
  waiting: Count,
  maxConcurrent: s.union(s.number, s.nothing),
  maxWaiting: s.union(s.number, s.nothing),
  requestsPerMinute: s.union(s.number, s.nothing),
  tokensPerMinute: s.union(s.number, s.nothing),
  requestsAvailable: s.union(s.number, s.nothing),
  tokensAvailable: s.union(s.number, s.nothing),
}));
const Capabilities = s.named("Capabilities", s.struct({
  maxRunningTurns: s.boolean,
  paceByHostLoad: s.boolean,
  memoryForecast: s.boolean,
  quotas: s.boolean,
  startNow: s.boolean,
  forceStop: s.boolean,
}));
const Status = s.named("Status", s.merge(Counts, s.struct({
  paused: s.boolean,
  hosts: s.list(HostStatus),
  quotas: s.list(QuotaStatus),
  tenants: s.list(TenantStatus),
  accounts: s.list(AccountStatus),
  capabilities: Capabilities,
})));
const ReportQuery = s.named("ReportQuery", s.struct({
  sinceMs: s.optional(Duration),
}));
const Percentiles = s.named("Percentiles", s.struct({
  p50: s.number,
  p95: s.number,
  p99: s.number,
}));
const ReportLevel = s.named("ReportLevel", s.struct({
  concurrency: Count,
  observedMs: s.number,
  completed: Count,
  failed: Count,
  rateLimited: Count,
  completedPerMinute: s.number,
  waitMs: s.union(Percentiles, s.nothing),
  runMs: s.union(Percentiles, s.nothing),
  tokensPerCompleted: s.union(s.number, s.nothing),
  peakBytesPerCompleted: s.union(s.number, s.nothing),
  thin: s.boolean,
}));
const ReportSection = s.named("ReportSection", s.struct({
  kind: s.union(s.literal("host"), s.literal("provider")),
  name: values.Name,
  levels: s.list(ReportLevel),
  flattensAt: s.union(Count, s.nothing),
  errorsRiseAt: s.union(Count, s.nothing),
  finding: s.string,
}));
const ReportWaits = s.named("ReportWaits", s.struct({
  name: s.union(values.Name, s.nothing),
  kind: TurnKind,
  count: Count,
  waitMs: s.union(Percentiles, s.nothing),
  waitedMs: Waits,
}));
const ReportProfile = s.named("ReportProfile", s.struct({
  name: s.union(values.Name, s.nothing),
  count: Count,
  totalCpuMs: s.number,
  cpuMs: s.union(Percentiles, s.nothing),
  peakBytes: s.union(Percentiles, s.nothing),
}));
const ReportTokens = s.named("ReportTokens", s.struct({
  name: s.union(values.Name, s.nothing),
  inputTokens: s.number,
  cachedInputTokens: s.number,
  cacheWriteTokens: s.number,
  outputTokens: s.number,
  cost: s.union(s.number, s.nothing),
  unpricedTokens: s.number,
}));
const Report = s.named("Report", s.struct({
  turns: Count,
  from: s.union(values.Time, s.nothing),
  to: s.union(values.Time, s.nothing),
  narrowest: s.union(s.struct({ reason: s.string, name: s.string, waitedMs: s.number, share: s.number, finding: s.string }), s.nothing),
  guard: s.struct({ paused: Count, pausedMs: s.number, ended: Count }),
  sections: s.list(ReportSection),
  waitsByPriority: s.list(ReportWaits),
  waitsByTenant: s.list(ReportWaits),
  profiles: s.list(ReportProfile),
  tokensByTenant: s.list(ReportTokens),
}));
const TimelineQuery = s.named("TimelineQuery", s.struct({
  sinceMs: s.optional(Duration),
}));
const TimelineMemory = s.named("TimelineMemory", s.struct({
  totalBytes: s.number,
  usedBytes: s.number,
  promisedBytes: s.number,
  reserveBytes: s.number,
}));
const TimelineHost = s.named("TimelineHost", s.struct({
  name: values.Name,
  started: Count,
  pressure: Pressure,
  readings: s.partial(s.record(SignalName, s.union(s.number, s.nothing))),
  memory: s.union(TimelineMemory, s.nothing),
}));
const TimelinePoint = s.named("TimelinePoint", s.struct({
  at: values.Time,
  running: Count,
  suspended: Count,
  waiting: s.record(s.string, Count),
  paused: s.boolean,
  coolingDown: s.list(values.Name),
  hosts: s.list(TimelineHost),
}));
const Timeline = s.named("Timeline", s.struct({
  stepMs: Count,
  points: s.list(TimelinePoint),
}));
const TimelineDetailQuery = s.named("TimelineDetailQuery", s.struct({
  periodMs: s.optional(PositiveDuration),
  untilMs: s.optional(Count),
}));
const TimelineInterval = s.named("TimelineInterval", s.struct({
  fromMs: s.number,
  toMs: s.optional(s.number),
}));
const TimelineBar = s.named("TimelineBar", s.struct({
  id: s.string,
  kind: s.union(s.literal("turn"), s.literal("tool"), s.literal("command")),
  label: s.optional(s.string),
  threadId: s.optional(values.Name),
  parentId: s.optional(values.Name),
  isOfAgent: s.optional(s.boolean),
  submittedMs: s.number,
  startedMs: s.optional(s.number),
  endedMs: s.optional(s.number),
  outcome: s.optional(Outcome),
  endReason: s.optional(EndReason),
  waitedMs: s.optional(Waits),
  peakBytes: s.optional(s.number),
  pauses: s.optional(s.list(TimelineInterval)),
  suspensions: s.optional(s.list(TimelineInterval)),
}));
const MemoryOwner = s.named("MemoryOwner", s.struct({
  label: s.string,
  threadId: s.union(values.Name, s.nothing),
  turnId: s.union(values.Name, s.nothing),
  bytes: s.number,
}));
const MemoryStretch = s.named("MemoryStretch", s.struct({
  host: values.Name,
  fromMs: s.number,
  toMs: s.number,
  totalBytes: s.number,
  usedBytes: s.number,
  ownedBytes: s.number,
  pressure: Pressure,
  owners: s.list(MemoryOwner),
}));
const TimelineAct = s.named("TimelineAct", s.merge(s.pick(GuardAct, s.union(s.literal("act"), s.literal("turnId"), s.literal("message"))), s.struct({
  host: values.Name,
  atMs: s.number,
})));
const TimelineDetail = s.named("TimelineDetail", s.struct({
  fromMs: s.number,
  toMs: s.number,
  bars: s.list(TimelineBar),
  truncated: s.boolean,
  memory: s.list(MemoryStretch),
  acts: s.list(TimelineAct),
}));
const Slots = values.Integer(1, contracts.BOUNDS.maxRunningTurns);
export const Threshold = s.named("Threshold", s.struct({
  enter: Percent,
  stay: Percent,
}));
const SignalThresholds = s.named("SignalThresholds", s.struct({
  elevated: Threshold,
  severe: s.union(Threshold, s.nothing),
}));
const PacingSettings = s.named("PacingSettings", s.merge(s.record(PressureSignal, SignalThresholds), s.struct({
  intervalMs: PositiveDuration,
  cpuBusy: Threshold,
})));
const MemorySettings = s.named("MemorySettings", s.struct({
  forecast: s.boolean,
  defaultTurnBytes: s.union(Count, s.nothing),
  floorBytes: s.union(Count, s.nothing),
  rampMs: Duration,
  caution: values.Decimal(0, 100),
  guard: s.boolean,
  maxPauseMs: Duration,
}));
const CpuSettings = s.named("CpuSettings", s.struct({
  forecast: s.boolean,
}));
const HostSettings = s.named("HostSettings", s.struct({
  maxRunningTurns: s.union(Slots, s.nothing),
  interactiveSlots: values.Integer(0, contracts.BOUNDS.maxRunningTurns),
  maxRunningTools: s.union(Slots, s.nothing),
  paceByHostLoad: s.boolean,
  pacing: PacingSettings,
  memory: MemorySettings,
  cpu: CpuSettings,
}));
const Cap = s.union(s.literal("maxRunningTurns"), s.literal("maxRunningTools"));
const HostOverrides = s.merge(s.deepPartial(s.omit(HostSettings, Cap)), s.mapped(Cap, (Key) => s.optional(s.union(s.indexed(HostSettings, Key), s.literal("none")))));
const AdaptiveLimit = s.named("AdaptiveLimit", s.struct({
  min: Positive,
  max: Positive,
}));
const QuotaSettings = s.named("QuotaSettings", s.struct({
  maxConcurrent: s.optional(s.union(Positive, AdaptiveLimit)),
  requestsPerMinute: s.optional(Positive),
  tokensPerMinute: s.optional(Positive),
  burstMs: s.optional(PositiveDuration),
}));
const Price = values.Decimal(0, contracts.BOUNDS.pricePerMillion);
const ModelSettings = s.named("ModelSettings", s.merge(QuotaSettings, s.struct({
  inputPricePerMillion: s.optional(Price),
  cachedInputPricePerMillion: s.optional(Price),
  cacheWritePricePerMillion: s.optional(Price),
  outputPricePerMillion: s.optional(Price),
})));
const ProviderSettings = s.named("ProviderSettings", s.merge(ModelSettings, s.struct({
  budget: s.optional(Budget),
  upstream: s.optional(values.Upstream),
  idleTimeoutMs: s.optional(PositiveDuration),
  backgroundUntilPercent: s.optional(values.Integer(1, 100)),
  models: s.optional(s.record(values.Name, ModelSettings)),
})));
const TenantSettings = s.named("TenantSettings", s.struct({
  weight: s.optional(values.Decimal(0.001, contracts.BOUNDS.tenantWeight)),
  paused: s.optional(s.boolean),
  maxWaiting: s.optional(values.Integer(1, contracts.BOUNDS.maxWaiting)),
  budget: s.optional(Budget),
  maxConcurrent: s.optional(Positive),
  requestsPerMinute: s.optional(Positive),
  tokensPerMinute: s.optional(Positive),
}));
export const Settings = s.named("Settings", s.merge(HostSettings, s.struct({
  paused: s.boolean,
  agentsMayOperate: s.boolean,
  maxWaiting: values.Integer(1, contracts.BOUNDS.maxWaiting),
  stopGraceMs: Duration,
  historyMs: Duration,
  maxHistory: Count,
  hosts: s.record(values.Name, HostOverrides),
  providers: s.record(values.Name, ProviderSettings),
  pools: s.record(values.Name, QuotaSettings),
  tenants: s.record(values.Name, TenantSettings),
  heavyCommands: s.record(values.Name, s.boolean),
})));
const Limit = s.union(Cap, s.literal("maxConcurrent"), s.literal("requestsPerMinute"), s.literal("tokensPerMinute"), s.literal("maxWaiting"), s.literal("budget"), s.literal("backgroundUntilPercent"));
export const SettingsPatch = s.named("SettingsPatch", s.patch(Settings, Limit));
const HistoryLoss = s.named("HistoryLoss", s.struct({
  turns: Count,
  requestsAndTools: Count,
}));
export const Operations = s.named("Operations", s.struct({
  submit: s.struct({ input: TurnSpec, output: s.struct({ turn: Turn, created: s.boolean }) }),
  submitAll: s.struct({ input: s.struct({ turns: values.AtMost(contracts.BOUNDS.turnsPerSubmit, s.list(ListedSpec)) }), output: s.struct({ turns: s.list(Turn), repeated: s.list(values.Name) }) }),
  get: OnTurn(),
  list: s.struct({ input: ListQuery, output: TurnPage }),
  wait: OnTurn(WaitBody),
  renew: OnTurn(RenewBody),
  finish: OnTurn(s.merge(FinishBody, s.struct({ session: s.optional(values.Name) }))),
  backoff: OnTurn(BackoffBody),
  cancel: OnTurn(CancelBody),
  update: OnTurn(UpdateBody),
  move: OnTurn(MoveBody),
  touch: OnTurn(Attempted),
  noteRefusal: OnTurn(Attempted),
  reportRates: OnTurn(s.merge(Attempted, ReportedRates)),
  hold: OnTurn(),
  unhold: OnTurn(),
  ready: OnTurn(),
  suspend: OnTurn(SuspendBody),
  resume: OnTurn(ResumeBody),
  acknowledge: OnTurn(s.struct({ session: values.Name, attempt: Positive, adopt: s.optional(s.boolean) })),
  holdThread: s.struct({ input: s.struct({ threadId: values.Name }), output: ThreadChange }),
  unholdThread: s.struct({ input: s.struct({ threadId: values.Name }), output: ThreadChange }),
  cancelThread: s.struct({ input: s.struct({ threadId: values.Name }), output: ThreadChange }),
  renewWorker: s.struct({ input: WorkerSession, output: Empty }),
  drainWorker: s.struct({ input: s.merge(WorkerSession, s.struct({ closing: s.optional(s.boolean) })), output: Empty }),
  startNow: OnTurn(Precondition),
  forceStop: OnTurn(Precondition),
  forceStopThread: s.struct({ input: s.struct({ threadId: values.Name }), output: ThreadChange }),
  sessionEvent: s.struct({ input: SessionEvent, output: s.struct({ turn: s.union(Turn, s.nothing), note: s.union(s.string, s.nothing) }) }),
  owner: s.struct({ input: s.struct({ pid: s.optional(Pid), turnId: s.optional(values.Name) }), output: Owner }),
  clean: s.struct({ input: s.struct({ host: s.optional(values.Name), pids: Pids }), output: s.struct({ pids: Pids }) }),
  profiles: s.struct({ input: Empty, output: s.struct({ profiles: s.list(Profile) }) }),
  forgetProfile: s.struct({ input: s.struct({ name: values.Name }), output: Empty }),
  cooldowns: s.struct({ input: Empty, output: Cooldowns }),
  setCooldown: s.struct({ input: CooldownBody, output: Cooldowns }),
  clearCooldown: s.struct({ input: CooldownScope, output: Cooldowns }),
  clearPoolDebt: s.struct({ input: s.struct({ pool: values.Name }), output: Empty }),
  reportWindows: s.struct({ input: WindowsBody, output: AccountStatus }),
  status: s.struct({ input: StatusQuery, output: Status }),
  report: s.struct({ input: ReportQuery, output: Report }),
  timeline: s.struct({ input: TimelineQuery, output: Timeline }),
  timelineDetail: s.struct({ input: TimelineDetailQuery, output: TimelineDetail }),
  settings: s.struct({ input: Empty, output: Settings }),
  previewSettings: s.struct({ input: SettingsPatch, output: HistoryLoss }),
  updateSettings: s.struct({ input: SettingsPatch, output: Settings }),
}));
const EventsQuery = s.named("EventsQuery", s.struct({
  threadId: s.optional(values.Name),
  order: s.optional(s.boolean),
  clock: s.optional(s.boolean),
}));
const OrderList = s.named("OrderList", s.oneOf(contracts.ORDER_LISTS));
const OrderPart = s.named("OrderPart", s.union(values.Name, s.tuple(Count, Count)));
const GateEvent = s.named("GateEvent", s.union(s.struct({ type: s.literal("snapshot"), status: Status, settings: Settings, turns: s.list(Turn), truncated: s.boolean }), s.struct({ type: s.literal("turn"), turn: Turn }), s.merge(s.struct({ type: s.literal("counts") }), Counts), s.struct({ type: s.literal("host"), host: HostStatus }), s.struct({ type: s.literal("quotas"), quotas: s.list(QuotaStatus) }), s.struct({ type: s.literal("tenants"), tenants: s.list(TenantStatus) }), s.struct({ type: s.literal("accounts"), accounts: s.list(AccountStatus) }), s.merge(s.struct({ type: s.literal("order") }), s.record(OrderList, s.list(OrderPart))), s.struct({ type: s.literal("clock"), now: values.Time }), s.struct({ type: s.literal("settings"), settings: Settings })));
const WaitCause = s.named("WaitCause", s.merge(s.pick(WaitingOn, s.union(s.literal("reason"), s.literal("message"), s.literal("blockedBy"))), s.pick(Turn, s.literal("canStartNow")), s.struct({
  turns: s.list(s.tuple(Positive, Positive)),
})));
const WaitsEvent = s.named("WaitsEvent", s.struct({
  type: s.literal("waits"),
  now: values.Time,
  places: s.list(s.tuple(Positive, Positive, s.union(Positive, s.nothing))),
  estimates: s.list(s.tuple(Positive, s.union(s.number, s.nothing))),
  causes: s.list(WaitCause),
}));
const ServiceEvent = s.named("ServiceEvent", s.union(GateEvent, WaitsEvent));
const AttachBody = s.named("AttachBody", s.merge(WorkerSession, s.struct({
  instance: s.optional(values.Name),
  stillRunning: s.optional(values.AtMost(contracts.BOUNDS.stillRunning, s.list(values.Name))),
  draining: s.optional(s.boolean),
  leaseMs: s.optional(Lease),
  maxAttempts: s.optional(Positive),
})));
const SurvivingTurn = s.named("SurvivingTurn", s.struct({
  turn: Turn,
  pid: Pid,
}));
const WorkerEvent = s.named("WorkerEvent", s.union(s.struct({ type: s.literal("attached"), instance: values.Name, lost: s.list(Turn), unknown: s.optional(s.list(values.Name)), survivors: s.optional(s.list(SurvivingTurn)) }), s.struct({ type: s.literal("start"), turn: Turn, duringDrain: s.optional(s.boolean) }), s.struct({ type: s.literal("lost"), turn: Turn }), s.struct({ type: s.literal("stop"), turn: Turn })));
export const Streams = s.named("Streams", s.struct({
  events: s.struct({ input: EventsQuery, output: ServiceEvent }),
  attach: s.struct({ input: AttachBody, output: WorkerEvent }),
}));
const ErrorCode = s.named("ErrorCode", s.oneOf(Object.keys(contracts.ERROR_STATUS)));
export const Problem = s.named("Problem", s.struct({
  type: s.string,
  title: s.string,
  status: values.Integer(400, 599),
  code: ErrorCode,
  detail: s.string,
  field: s.optional(s.string),
}));
const HostSample = s.named("HostSample", s.struct({
  readings: s.partial(s.record(SignalName, s.union(s.number, s.nothing))),
  memory: s.union(s.struct({ totalBytes: s.number, availableBytes: s.number }), s.nothing),
  swapFreeBytes: s.optional(s.number),
  stalledMs: s.optional(s.number),
  cores: s.optional(s.number),
  trees: s.optional(s.list(s.union(s.tuple(values.Name, s.number), s.tuple(values.Name, s.number, s.number)))),
  leftovers: s.optional(s.list(Leftover)),
}));
const Branch = s.named("Branch", s.merge(Ancestor, ResourceUse, s.struct({
  name: s.string,
  cpuMs: s.number,
  orphans: s.list(ProcessIdentity),
})));
const ProcessTree = s.named("ProcessTree", s.merge(Ancestor, ResourceUse, s.struct({
  isAlive: s.boolean,
  terminal: s.optional(values.Name),
  branches: s.list(Branch),
})));
const ProcessReport = s.named("ProcessReport", s.struct({
  ageMs: s.number,
  ageErrorMs: Count,
  trees: s.list(ProcessTree),
  unowned: s.optional(Unowned),
}));
export const HostReport = s.named("HostReport", s.struct({
  host: values.Name,
  sample: HostSample,
  ageMs: Count,
  gone: s.list(ProcessIdentity),
  processes: s.optional(ProcessReport),
  sessions: s.optional(s.list(s.struct({ id: s.string, revision: Count, activity: s.optional(Activity) }))),
}));
export const Origin = s.named("Origin", s.struct({
  host: values.Name,
  process: s.optional(s.union(ProcessIdentity, s.nothing)),
  line: s.optional(values.AtMost(256, s.list(Ancestor))),
}));
export const AgentCheckup = s.named("AgentCheckup", s.struct({
  name: s.string,
  state: s.union(s.literal("not installed"), s.literal("not set up"), s.literal("wired"), s.literal("broken")),
  file: s.string,
  mends: s.list(s.string),
}));
