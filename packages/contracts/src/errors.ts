import type { Integer } from "./values.ts";

/** Each stable error code, with the HTTP status that carries it. */
export const ERROR_STATUS = {
  invalid_request: 400,
  /** Well formed, but it could never start. */
  impossible: 400,
  would_deadlock: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  method_not_allowed: 405,
  wrong_state: 409,
  id_conflict: 409,
  stale_attempt: 409,
  too_large: 413,
  queue_full: 429,
  internal: 500,
  storage_failed: 503,
  shutting_down: 503,
  // The rest are raised by the libraries, never by a route.
  unreachable: 503,
  /** The server is of an earlier release than its client. */
  server_outdated: 426,
  /** Another process owns the data directory. */
  locked: 409,
  /** The data is damaged, foreign, or from a newer release. It was left untouched. */
  unusable_store: 500,
  cancelled: 409,
  expired: 409,
  lost: 409,
  /** The turn's `runTimeoutMs` or `idleTimeoutMs` has passed. */
  timed_out: 409,
  /** The guard ended the work, because the machine had no memory for it. */
  out_of_memory: 409,
  /** The turn has used more than its `maxTokens`, or a turn above it has. */
  budget_exceeded: 409,
  /** The work asked for a retry on its last attempt. */
  attempts_exhausted: 429,
} as const;

export type ErrorCode = keyof typeof ERROR_STATUS;

/** The body of an `application/problem+json` reply. */
export interface Problem {
  type: string;
  title: string;
  status: Integer<400, 599>;
  code: ErrorCode;
  detail: string;
  field?: string;
}

/** Every failure of turngate itself. `message` is one line that names the cause and the fix. */
export class TurngateError extends Error {
  readonly _tag = "TurngateError";
  override readonly name = "TurngateError";
  readonly code: ErrorCode;
  readonly status: number;
  /** The dotted path of the input at fault, when there is one. */
  readonly field: string | undefined;

  constructor(code: ErrorCode, message: string, options: { field?: string; cause?: unknown } = {}) {
    super(message, options.cause === undefined ? undefined : { cause: options.cause });
    this.code = code;
    this.status = ERROR_STATUS[code] ?? 500;
    this.field = options.field;
  }
}

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof TurngateError && codes.includes(error.code);
}

export function toProblem(error: TurngateError): Problem {
  return {
    type: `urn:turngate:${error.code}`,
    title: error.code.replaceAll("_", " "),
    status: error.status,
    code: error.code,
    detail: error.message,
    ...(error.field === undefined ? {} : { field: error.field }),
  };
}

export function fromProblem(problem: Problem): TurngateError {
  return new TurngateError(problem.code, problem.detail, { field: problem.field });
}

/** The message of anything thrown. */
export function messageOf(cause: unknown): string {
  return cause instanceof Error ? cause.message : String(cause);
}
