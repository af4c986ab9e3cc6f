import {
  PRIORITIES,
  type Progress,
  type Settings,
  type StoredSpec,
  type TenantSettings,
  type TurnRecord,
} from "@turngate/contracts";

// The model knows the stored format and the rules, and nothing of the scheduler. It keeps no index: each question is
// answered by looking at every turn.

export interface Route {
  provider?: string;
  model?: string;
}

/** A copy of a live turn's record at one moment, and what follows from the records together. */
export interface Row extends TurnRecord {
  isWaiting: boolean;
  /** Whether it needs a host slot: it is neither a request nor a tool. */
  takesHost: boolean;
  isTool: boolean;
  quotas: string[];
  /** The live turn that this is a request, a tool or a blocking child of. */
  parent: Row | undefined;
  blocksParent: boolean;
  /** Suspended, and waiting for nothing but its quota slots. */
  isResuming: boolean;
  /** The priority by which it ranks, from 0 for interactive: its own, or its thread's best while it is next there. */
  level: number;
  /** Whether it may take an interactive slot. */
  isInteractive: boolean;
}

export function quotasOf({ provider, model }: Route, pools: readonly string[] = []): string[] {
  const named = pools.map((pool) => `pool\n${pool}`);
  if (provider !== undefined) named.push(`provider\n${provider}`);
  if (model !== undefined) named.push(`model\n${model}\n${provider}`);
  return named;
}

/** A tenant's turns take its slots, and its requests its rates. */
export function quotasNamedBy(
  spec: StoredSpec,
  { route = spec, tenant }: Pick<Progress, "route" | "tenant">,
): string[] {
  const named = quotasOf(route, spec.pools);
  if (tenant !== undefined && spec.kind !== "tool") named.push(`${spec.kind ? "tenantRequests" : "tenant"}\n${tenant}`);
  return named;
}

const namedQuotas = new WeakMap<Route, string[]>();

function neededQuotas(spec: StoredSpec, progress: Progress): string[] {
  const { route = spec, yielded } = progress;
  if (route !== spec || !namedQuotas.has(route)) namedQuotas.set(route, quotasNamedBy(spec, progress));
  const named = namedQuotas.get(route) as string[];
  return yielded ? named.filter((quota) => !yielded.includes(quota)) : named;
}

const levelOf = ({ priority = "normal" }: Progress): number => PRIORITIES.indexOf(priority);

export const isSameFlow = (a: Row, b: Row): boolean => a.level === b.level && a.progress.tenant === b.progress.tenant;

/** A thread's turns in order: the one in progress, one that has run before, and the rest. */
export function threadOf(rows: readonly Row[], threadId: string | undefined): Row[] {
  const part = ({ isWaiting, progress }: Row): number => (!isWaiting ? 0 : progress.returned ? 1 : 2);
  const place = ({ seq, progress }: Row): number => progress.place ?? seq;
  return rows
    .filter((row) => row.takesHost && threadId !== undefined && row.spec.threadId === threadId)
    .sort((a, b) => part(a) - part(b) || place(a) - place(b));
}

function rankThreads(rows: readonly Row[]): void {
  for (const threadId of new Set(rows.map(({ spec }) => spec.threadId))) {
    const queue = threadOf(rows, threadId).filter((row) => row.isWaiting && !row.progress.held);
    if (queue[0]) queue[0].level = Math.min(...queue.map(({ level }) => level));
  }
  for (const row of rows) row.isInteractive = row.level === 0 || !!row.parent?.isInteractive;
}

/** `records` must be in order of arrival. */
export function rowsOf(records: Iterable<TurnRecord>): Row[] {
  const rows: Row[] = [];
  for (const { seq, id, spec, progress } of records) {
    const parent = spec.parentId && !progress.orphaned ? rows.find((row) => row.id === spec.parentId) : undefined;
    const blocksParent = parent !== undefined && spec.blocksParent === true && !progress.away;
    if (blocksParent) parent.isResuming = false;
    rows.push({
      seq,
      id,
      spec,
      progress: { ...progress },
      isWaiting: progress.state === "waiting",
      takesHost: spec.kind === undefined,
      isTool: spec.kind === "tool",
      quotas: neededQuotas(spec, progress),
      parent,
      blocksParent,
      isResuming: progress.state === "suspended" && progress.suspensions === undefined,
      level: levelOf(progress),
      isInteractive: false,
    });
  }
  if (rows.some(({ progress }) => progress.priority)) rankThreads(rows);
  return rows;
}

export const isRunning = ({ progress }: TurnRecord): boolean => progress.state === "running";

/** An interactive turn that no other turn waits for: a person does. */
export const isPrompt = ({ takesHost, level, parent }: Row): boolean => takesHost && level === 0 && !parent;

export const holdsSlotOn = (row: Row, host: string): boolean =>
  row.takesHost && row.progress.host === host && (isRunning(row) || row.isResuming);

export const holdsToolSlotOn = (row: Row, host: string): boolean =>
  row.isTool && !row.progress.nested && row.progress.host === host && (isRunning(row) || row.isResuming);

/** The started turns and tools of a host. */
export const startedOn = (rows: readonly Row[], host: string): Row[] =>
  rows.filter((row) => !row.isWaiting && row.spec.kind !== "request" && row.progress.host === host);

/** The started turns that give up what they share with a request or a tool: its parent, or else its callers. */
export function ownersOf(rows: readonly Row[], { spec, parent }: Pick<Row, "spec" | "parent">): Row[] {
  const above = (row: Pick<Row, "spec" | "parent">): Row[] => {
    const owner = row.parent ?? rows.find(({ id }) => id === row.spec.callerId);
    return row.spec.kind && owner && !owner.isWaiting ? [owner, ...above(owner)] : [];
  };
  return above({ spec, parent }).slice(0, parent ? 1 : undefined);
}

/** The tools that a row with this parent is inside. */
export const toolsAbove = (parent: Row | undefined): Row[] =>
  parent ? [...(parent.isTool ? [parent] : []), ...toolsAbove(parent.parent)] : [];

/** Turns that resume, then overdue ones as they arrived, then the rest: by priority, work that has begun, and age. */
export function byRank(a: Row, b: Row): number {
  const first = (test: (row: Row) => unknown): number => Number(!test(a)) - Number(!test(b));
  const tier = first((row) => row.isResuming) || first((row) => row.progress.overdue);
  if (tier !== 0 || a.progress.overdue) return tier || a.seq - b.seq;
  return a.level - b.level || first((row) => row.parent) || a.progress.age - b.progress.age || a.seq - b.seq;
}

/** The turn of the same thread that is in progress, or else the first that is ahead and not held. */
export function threadBlocker(rows: readonly Row[], row: Row): Row | undefined {
  if (row.spec.threadId === undefined || !row.takesHost) return undefined;
  const first = threadOf(rows, row.spec.threadId).find((each) => each === row || !each.progress.held);
  return first === row ? undefined : first;
}

/** Whether `row` waits directly for `other` to end. */
export const waitsFor = (rows: readonly Row[], row: Row, other: Row): boolean =>
  row.isWaiting
    ? threadBlocker(rows, row) === other
    : (other.parent === row && !other.progress.away) || !!row.progress.suspensions?.some(([, on]) => on === other.id);

export const tenantOf = ({ tenants }: Settings, name: string | undefined): TenantSettings =>
  (name === undefined ? undefined : (tenants[name] ?? tenants["*"])) ?? {};
