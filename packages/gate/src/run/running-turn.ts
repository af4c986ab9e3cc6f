import type { BackoffBody, FinishBody, Turn } from "@turngate/contracts";
import { enter, leave, reenter, type WorkScope } from "../current-turn.ts";
import { hasCode } from "../retry.ts";
import { contextManager, inSpanOf } from "../trace-context.ts";
import type { DelegateOptions, RunningRequest, RunningTurn, Work } from "../work-types.ts";
import { checkedUsage, cooldownOnly, exhaustedError, isRetryOf, mayTryAgain, Retry } from "./attempts.ts";
import { delegate, delegateAll, suspend } from "./delegation.ts";
import { failureOf, reasonOfAbort, reasonOfFailure, withEndCode } from "./endings.ts";
import type { GateContext, HeldTurn } from "./held-turn.ts";
import { runUnder } from "./slotless.ts";
import { toucher } from "./touch.ts";

/** What the controls of one attempt act on. */
interface Attempt {
  context: GateContext;
  held: HeldTurn;
  ending: FinishBody;
  scope: WorkScope;
  touch?: () => void;
}

const attempts = new WeakMap<TurnControls, Attempt>();
const attemptOf = (turn: TurnControls): Attempt => attempts.get(turn) as Attempt;

/** The controls are on the prototype, so that logging or copying a turn does not start the watch for a stop. */
class TurnControls {
  declare readonly idleTimeoutMs: Turn["idleTimeoutMs"];

  /** Gives a copy of the turn this prototype. Assigning its fifty fields to an instance takes far longer. */
  static addTo(turn: Turn, attempt: Attempt): RunningTurn {
    const running: RunningTurn = Object.setPrototypeOf({ ...turn }, TurnControls.prototype);
    attempts.set(running, attempt);
    return running;
  }

  get signal(): AbortSignal {
    return attemptOf(this).held.signal;
  }

  get registerProcess(): RunningTurn["registerProcess"] {
    return (pid) => attemptOf(this).held.registerProcess(pid);
  }

  get delegate(): RunningTurn["delegate"] {
    const { context, held } = attemptOf(this);
    const either = (options: DelegateOptions, work?: Work<unknown>): Promise<unknown> =>
      delegate(context, held, options, work);
    return either as RunningTurn["delegate"];
  }

  get batch(): RunningTurn["batch"] {
    const { context, held } = attemptOf(this);
    return (inputs, options, work) => delegateAll(context, held, inputs, options, work);
  }

  get request(): RunningTurn["request"] {
    const { context, held } = attemptOf(this);
    return (options, work) => runUnder(context, held, "request", options, work);
  }

  get tool(): RunningTurn["tool"] {
    const { context, held } = attemptOf(this);
    return (options, work) => runUnder(context, held, "tool", options, work);
  }

  get setUsage(): RunningTurn["setUsage"] {
    return (usage) => {
      attemptOf(this).ending.usage = checkedUsage(usage);
    };
  }

  get touch(): RunningTurn["touch"] {
    const attempt = attemptOf(this);
    const { idleTimeoutMs } = this;
    attempt.touch ??= idleTimeoutMs ? toucher(attempt.context, attempt.held, idleTimeoutMs) : () => undefined;
    return attempt.touch;
  }

  get retry(): RunningTurn["retry"] {
    return (options = {}) => new Retry(attemptOf(this).held.id, options);
  }

  get suspend(): RunningTurn["suspend"] {
    const { context, held } = attemptOf(this);
    return (options, wait) => suspend(context, held, options, wait);
  }
}

/** Calls `action` as the work of `turn`, for callers whose work does not keep to its async context. */
export function inWorkOf<Result>(turn: RunningRequest, action: () => Result): Result {
  return reenter(attemptOf(turn as RunningTurn).scope, action);
}

/** A start that is still held, and that its holder must now return to waiting. */
export class Again {
  readonly body: BackoffBody;

  constructor(body: BackoffBody) {
    this.body = body;
  }
}

/**
 * Does a held turn's work, and releases it with the outcome, unless the work is granted another attempt.
 * Work that outlasts its turn's eviction is left behind.
 */
export async function perform<Result>(
  context: GateContext,
  held: HeldTurn,
  turn: Turn,
  work: Work<Result>,
  maxAttempts: number | undefined,
): Promise<Result | Again> {
  const ending: FinishBody = { outcome: "completed" };
  const scope: WorkScope = { gate: context };
  let cooldown: BackoffBody | undefined;
  let result: Result | undefined;
  let failure: { error: unknown } | undefined;
  try {
    result = await new Promise<Result>((resolve, reject) => {
      held.onEvicted = reject;
      const running = TurnControls.addTo(turn, { context, held, ending, scope });
      const manager = contextManager();
      const traced: Work<Result> = manager
        ? () => inSpanOf(manager, turn, context.findSpan, () => work(running))
        : work;
      Promise.resolve(context.tracksCurrentTurn ? enter(scope, running, traced) : traced(running)).then(
        resolve,
        reject,
      );
    });
  } catch (error) {
    failure = { error };
    if (isRetryOf(error, held.id)) {
      if (!held.isLost && mayTryAgain(turn, error, maxAttempts))
        return new Again({ ...error.body, attempt: held.attempt, usage: ending.usage });
      if (!held.isLost) cooldown = cooldownOnly(error, turn);
      failure.error = held.interrupted
        ? held.signal.reason
        : withEndCode("attempts_exhausted", exhaustedError(turn, error));
    }
    if (held.interrupted) Object.assign(ending, { outcome: "cancelled" }, reasonOfAbort(held.signal.reason));
    else Object.assign(ending, { outcome: "failed" }, reasonOfFailure(failure.error));
  } finally {
    leave(scope);
  }
  context.finishes.add();
  const ended = await held.release(ending, cooldown);
  context.finishes.done();
  // Only the service knows whether the finish came in time, and why a process died.
  const overruling = ended && failureOf(ended, failure?.error);
  if (overruling && !hasCode(failure?.error, overruling.code)) throw overruling;
  if (failure) throw failure.error;
  return result as Result;
}
