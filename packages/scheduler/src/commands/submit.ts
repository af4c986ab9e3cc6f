import {
  BOUNDS,
  formatBytes,
  type ProcessIdentity,
  type Progress,
  type StoredSpec,
  TurngateError,
  type TurnRecord,
  tenantSettings,
} from "@turngate/contracts";
import { isSameProcess, noteTold } from "../clocks/leases.ts";
import { touch } from "../clocks/timeouts.ts";
import { checkCanStart, checkWaitCanEnd } from "../limits/deadlock.ts";
import { ownersOf, refund } from "../quotas/charges.ts";
import { fieldError } from "../state/errors.ts";
import { LiveTurn, Quota } from "../state/model.ts";
import { limitsOf } from "../state/quota-limits.ts";
import { keysNamedBy, parseQuotaKey } from "../state/quota-record.ts";
import type { Session } from "../state/session.ts";
import { openSession, saveSession, sessionOf } from "../state/session-registry.ts";
import { ENTRY, type State } from "../state/state.ts";
import { update } from "../turns/indexes.ts";
import { admit } from "../turns/lifecycle.ts";
import { keysHeldBy, toolsAbove } from "../turns/nesting.ts";
import { coversBelow } from "./spending.ts";

export interface Submission {
  id: string;
  spec: StoredSpec;
  payloadJson?: string;
  /** The embedding process that holds the ticket. */
  embeddedIn?: ProcessIdentity;
  /** The host whose server took the call. */
  origin?: string;
  traceparent?: string;
  /** The turn that `parentId` names, if it may have ended. */
  parentRecord?: TurnRecord;
  /** The process that `pid` names. */
  process?: ProcessIdentity;
  /** The session whose hooks hold the turn. */
  heldBy?: Session;
}

const SEQ_STEP = 256;

const hasParent = (spec: StoredSpec): boolean =>
  spec.parentId !== undefined && (spec.blocksParent === true || (spec.kind ?? "turn") !== "turn");

/** The id of its parent. A request or a tool with no parent belongs to its caller. */
const ownerIdOf = ({ parentId, kind = "turn", callerId }: StoredSpec): string | undefined =>
  parentId ?? (kind === "turn" ? undefined : callerId);

/** What a turn names, or else takes from its owner. */
function inheritance(state: State, { spec, parentRecord }: Submission): Pick<Progress, "priority" | "tenant"> {
  const fromId = ownerIdOf(spec);
  const from = fromId === undefined ? undefined : (state.turns.get(fromId) ?? parentRecord)?.progress;
  return { priority: spec.priority ?? from?.priority, tenant: spec.tenant ?? from?.tenant };
}

/** The span of the work from which the turn is submitted. */
function traceAround(state: State, { spec, parentRecord }: Submission): string | undefined {
  const fromId = spec.parentId ?? spec.callerId;
  const from = fromId === undefined ? undefined : state.turns.get(fromId);
  return from?.runTraceparent ?? (from ?? parentRecord)?.progress.traceparent;
}

/** Why a `maxWaiting` would refuse a turn of this tenant now, if one would. */
function whyQueueIsFull(state: State, tenant: string | undefined): string | undefined {
  const { settings } = state;
  const most = tenantSettings(settings, tenant)?.maxWaiting;
  if (most !== undefined && (state.waitingOfTenant.get(tenant ?? "") ?? 0) >= most) {
    return `tenant ${tenant} has ${most} turns waiting already; try again later, or raise its maxWaiting`;
  }
  if (state.boundedWaiting < settings.maxWaiting) return undefined;
  return `${settings.maxWaiting} turns are waiting already; try again later, or raise maxWaiting`;
}

function toolAroundCaller(state: State, { callerId, blocksParent }: StoredSpec): LiveTurn | undefined {
  const caller = blocksParent && callerId !== undefined ? state.turns.get(callerId) : undefined;
  if (caller?.kind !== "tool" || !caller.progress.heldBySession) return undefined;
  return toolsAbove(caller).find(({ progress }) => !progress.heldBySession);
}

function firstProgress(state: State, submission: Submission, parent: LiveTurn | undefined): Progress {
  const { spec, embeddedIn, origin } = submission;
  const age = parent?.age ?? state.nextSeq;
  const progress: Progress = { state: "waiting", age, attempt: 0, submittedWallMs: state.time.wallMs };
  const { priority = "normal", tenant } = inheritance(state, submission);
  if (priority !== "normal") progress.priority = priority;
  if (spec.kind !== "request") progress.submittedAtMs = state.time.nowMs;
  if (tenant !== undefined) progress.tenant = tenant;
  const traceparent = submission.traceparent ?? traceAround(state, submission);
  if (traceparent !== undefined) progress.traceparent = traceparent;
  const above = spec.kind === "tool" ? toolsAbove(parent) : [];
  if (above.length > 0) Object.assign(progress, { nested: true, yielded: keysHeldBy(above) });
  const insideToolId = toolAroundCaller(state, spec)?.id;
  if (insideToolId !== undefined) progress.insideToolId = insideToolId;
  const ownerId = ownerIdOf(spec);
  const coveredBy = ownerId === undefined ? undefined : coversBelow(state, state.turns.get(ownerId));
  if (coveredBy !== undefined) progress.coveredBy = coveredBy;
  if (spec.held) progress.held = true;
  if (spec.preparing) progress.preparing = true;
  if (spec.startNow) progress.startNow = true;
  if (spec.waitTimeoutMs !== undefined) progress.expiresAtAwakeMs = state.awakeMs + spec.waitTimeoutMs;
  if (spec.worker === undefined) {
    progress.host = state.host(spec.host ?? origin).label;
    if (embeddedIn !== undefined) progress.embeddedIn = embeddedIn;
  }
  return progress;
}

/** `startWhatFits` is called if the queue seems full: turns of the same batch that are about to start must not count. */
export function submit(state: State, submission: Submission, startWhatFits: () => void): LiveTurn {
  const { id, spec, payloadJson, origin } = submission;
  const parent = hasParent(spec) ? checkedParent(state, spec) : undefined;
  checkHost(state, spec, origin);
  const record = { seq: state.nextSeq, id, spec, progress: firstProgress(state, submission, parent) };
  checkEstimate(state, record);
  if (parent !== undefined) {
    checkCanStart(state, parent, record);
  } else if (whyQueueIsFull(state, record.progress.tenant) !== undefined) {
    startWhatFits();
    const problem = whyQueueIsFull(state, record.progress.tenant);
    if (problem !== undefined) throw new TurngateError("queue_full", problem);
  }

  const session = submission.heldBy ?? residentSession(state, submission);
  if (session !== undefined) record.progress.sessionId = session.id;
  if (submission.heldBy !== undefined) record.progress.heldBySession = true;
  const turn = new LiveTurn(record);
  state.journal.add(turn, payloadJson);
  if (++state.nextSeq > state.storedNextSeq) {
    state.storedNextSeq += SEQ_STEP;
    state.journal.entry(ENTRY.queue, { nextSeq: state.storedNextSeq });
  }
  admit(state, turn);
  standIn(state, turn);
  // Only a holder that knows of its start has requests and children.
  if (parent !== undefined) noteTold(state, parent);
  const named = spec.parentId === undefined ? undefined : state.turns.get(spec.parentId);
  if (named !== undefined) touch(state, named);
  return turn;
}

/** A new turn shows that the process is wanted, even if the thread was force-stopped before. */
function residentSession(
  state: State,
  { spec, process, origin }: Pick<Submission, "spec" | "process" | "origin">,
): Session | undefined {
  if (process === undefined) return undefined;
  const session = openSession(state, state.host(origin), { threadId: spec.threadId ?? "", process });
  session.record.isForced = undefined;
  saveSession(state, session);
  return session;
}

/** After a restart, the repeat of a waiting turn's submit names the process that will now do its work. */
export function renameProcess(
  state: State,
  turn: LiveTurn,
  body: { process?: ProcessIdentity | null; origin?: string },
): void {
  const { process, origin } = body;
  const before = sessionOf(state, turn);
  if (!process || turn.isStarted || turn.progress.heldBySession || isSameProcess(process, before?.record.process))
    return;
  const session = residentSession(state, { spec: turn.spec, process, origin });
  before?.turns.delete(turn);
  session?.turns.add(turn);
  update(state, turn, (progress) => {
    progress.sessionId = session?.id;
  });
}

/** A turn gives up the quotas that it shares with its request or tool, or with a limit of one it would wait for itself. */
export function standIn(state: State, turn: LiveTurn): void {
  // Above a parent, a slot cannot be lent, and a wait that needs one is refused. A caller's wait cannot be checked.
  for (const owner of ownersOf(turn).slice(0, turn.parent === null ? undefined : 1)) {
    const shared = owner.quotas.filter((quota) => turn.quotas.includes(quota));
    if (shared.length === 0) continue;
    refund(state, owner, shared);
    update(state, owner, (progress) => {
      progress.yielded = [...(progress.yielded ?? []), ...shared.map((quota) => quota.key)];
    });
  }
}

function checkedParent(state: State, spec: StoredSpec): LiveTurn {
  const parent = state.turns.get(spec.parentId as string);
  if (parent === undefined || !parent.isStarted) {
    const problem = `turn ${spec.parentId} ${parent ? "has not started" : "has ended"}; only a started turn can have requests, tools and blocking children`;
    throw fieldError("wrong_state", "parentId", problem);
  }
  if ((parent.dependents?.size ?? 0) >= BOUNDS.childrenPerTurn) {
    const problem = `turn ${parent.id} has ${BOUNDS.childrenPerTurn} live requests and children; wait for some to end`;
    throw fieldError("queue_full", "parentId", problem);
  }
  let depth = 1;
  for (let above = parent.parent; above !== null; above = above.parent) depth++;
  if (depth > BOUNDS.delegationDepth) {
    const problem = `delegation may nest ${BOUNDS.delegationDepth} deep; do this work in the parent`;
    throw fieldError("impossible", "parentId", problem);
  }
  if (spec.threadId !== undefined && (spec.kind ?? "turn") === "turn") {
    checkWaitCanEnd(state, parent, state.threads.get(spec.threadId)?.occupant, "threadId");
  }
  return parent;
}

function checkHost(state: State, spec: StoredSpec, origin: string | undefined): void {
  if (spec.host !== undefined && !state.hosts.has(spec.host)) {
    const problem = `no host is named ${spec.host}; use one of ${[...state.hosts.keys()].join(", ")}, or leave it out`;
    throw fieldError("impossible", "host", problem);
  }
  if (spec.host !== undefined && spec.worker === undefined && state.host(spec.host) !== state.host(origin)) {
    const problem = `a ticket runs on the host whose server took it, ${state.host(origin).label}; call ${spec.host}'s server, or leave it out`;
    throw fieldError("impossible", "host", problem);
  }
  if (spec.memoryBytes === undefined || spec.kind === "request") return;
  const floats = spec.worker !== undefined && spec.host === undefined;
  const hosts = floats ? [...state.hosts.values()] : [state.host(spec.host ?? origin)];
  const totalBytes = Math.max(...hosts.map((host) => host.monitor.memory?.totalBytes ?? Infinity));
  if (spec.memoryBytes <= totalBytes) return;
  const problem = `${formatBytes(spec.memoryBytes)} is more than the host's ${formatBytes(totalBytes)}; declare less`;
  throw fieldError("impossible", "memoryBytes", problem);
}

export function checkEstimate(state: State, turn: Pick<TurnRecord, "spec" | "progress">): void {
  const { estimatedTokens } = turn.spec;
  if (estimatedTokens === undefined) return;
  for (const key of keysNamedBy(turn)) {
    // A learned rate refuses nothing: only the provider can say what becomes of a call that is larger than its limit.
    const { tokensPerMinute = Infinity } = limitsOf(state.settings, parseQuotaKey(key));
    if (estimatedTokens <= tokensPerMinute) continue;
    const { label } = new Quota(key, {}, state.settings);
    const problem = `${estimatedTokens} is more than ${label}'s ${tokensPerMinute} tokens a minute; ask for less, or raise tokensPerMinute`;
    throw fieldError("impossible", "estimatedTokens", problem);
  }
}
