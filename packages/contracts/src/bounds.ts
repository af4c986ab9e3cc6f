/** Every bound on input. Past one, a call is refused and changes nothing. */
export const BOUNDS = {
  /** Characters in an id, a thread id, or any name. */
  nameLength: 200,
  labelLength: 1000,
  /** Characters in the message of a `finish`. */
  messageLength: 1000,
  pricePerMillion: 1_000_000_000,
  tenantWeight: 1000,
  poolsPerTurn: 16,
  turnsPerSubmit: 128,
  payloadBytes: 256 * 1024,
  bodyBytes: 1024 * 1024,
  /** Levels of arrays and objects in a payload or a settings patch. */
  jsonDepth: 64,
  /** Levels of parents above a turn. */
  delegationDepth: 64,
  suspendKeys: 64,
  stillRunning: 10_000,
  /** Live requests and blocking children of one turn, which `maxWaiting` does not count. */
  childrenPerTurn: 10_000,
  hosts: 1000,
  /** Past this, the session that has been idle longest is forgotten. */
  sessions: 10_000,
  windowsPerAccount: 8,
  /** Past this, a provider forgets one. */
  accountsPerProvider: 32,
  maxRunningTurns: 1024,
  cpuCores: 4096,
  maxWaiting: 1_000_000,
  /** Entries in each of the settings' `providers`, `models`, `pools`, `tenants` and `hosts`. */
  namedSettings: 10_000,
  waitCallMs: 60_000,
  minLeaseMs: 100,
  maxLeaseMs: 86_400_000,
  /** Any other duration: ten years. */
  durationMs: 315_360_000_000,
  pageSize: 1000,
} as const;

export const DEFAULT_LEASE_MS = 30_000;
export const DEFAULT_MAX_ATTEMPTS = 5;
export const DEFAULT_WAIT_CALL_MS = 30_000;
export const DEFAULT_PAGE_SIZE = 100;
