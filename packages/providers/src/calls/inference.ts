import {
  type BackoffBody,
  type CooldownScope,
  hasCode,
  NOTHING_USED,
  newId,
  type Settings,
  TurngateError,
  tenantSettings,
  type WaitingOn,
} from "@turngate/contracts";
import type { Dialect } from "../dialects/dialect.ts";
import type { Call } from "../metering/estimate.ts";
import type { CallEstimate } from "../metering/estimator.ts";
import { ERROR_FIELDS } from "../replies/error-body.ts";
import type { HeaderValues } from "../replies/header-values.ts";
import { LONGEST_COOLDOWN_MS, ratesIn } from "../replies/rate-headers.ts";
import { mayBeWaitedOut, type ProviderRefusal, refusalOf } from "../replies/refusal.ts";
import { makeReplyReader, type ReplyReader } from "../replies/reply-reader.ts";
import { ANONYMOUS } from "./accounts.ts";
import { refuseIfBudgetIsSpent } from "./budget.ts";
import type { Channel, UpstreamReply } from "./channel.ts";
import { errorReply } from "./errors.ts";
import { type Owner, ownerAfter } from "./owner.ts";
import { checkReadable, clampEstimate, modelAsConfigured, type Route } from "./quotas.ts";
import { readRefusal } from "./read-refusal.ts";
import { RetryBudget, type RetryDecision } from "./retry-budget.ts";
import type { RunRequest, Services, StartedRequest } from "./services.ts";
import type { AccountModel } from "./subscriptions.ts";
import { Unanswered } from "./unanswered.ts";

/** Watching for a stop costs a call to the scheduler, which must not hold up the call to the provider. */
const WATCH_AFTER_MS = 20;

/** Ends a request as `failed` without an error for the caller, who gets the provider's own reply or has left. */
class Unserved extends Error {}

const stopped = (): TurngateError => new TurngateError("cancelled", "The call was cancelled, or its turn has ended");

function backoffScope({ model, account }: CooldownScope): BackoffBody["scope"] {
  if (account === undefined) return model === undefined ? "provider" : "model";
  return model === undefined ? "account" : "account_model";
}

export interface InferenceParts {
  provider: string;
  pools: string[];
  account: string;
  settings: Settings;
  channel: Channel;
  findOwner(): Owner | Promise<Owner>;
  runRequest: RunRequest;
  /** Aborts when the caller has left for good, the request is stopped or the service closes. */
  call: AbortController;
}

/** One gated call: it waits, goes upstream, backs off while it is refused, and is settled from its reply. */
export class Inference {
  /** That of its request. */
  readonly id = newId();
  isUpstream = false;
  private readonly services: Services;
  private readonly parts: InferenceParts;
  private readonly route: Route;
  private readonly estimate: CallEstimate;
  private readonly tokens: number;
  private readonly accountModel: AccountModel;
  private readonly dialect: Dialect;
  private readonly budget: RetryBudget;
  private readonly headers: HeaderValues;
  private hasWaited = false;
  private sentAtMs = 0;
  /** Gives the caller the provider's last refusal, which must wait until the cooldown is in force. */
  private refuse: (() => void) | undefined;

  /** It keeps nothing of `sent`, whose bytes the channel may let go once the reply has begun. */
  constructor(services: Services, sent: Call, parts: InferenceParts) {
    const { settings, provider, pools, account } = parts;
    this.estimate = services.estimator.estimate(`${provider}\n${account}`, sent, Date.now());
    const { model, tokens } = this.estimate;
    if (model === undefined) checkReadable(settings, provider, sent);
    this.services = services;
    this.parts = parts;
    this.dialect = sent.dialect;
    this.budget = new RetryBudget(services.refusals, services.patienceMs, sent.bytes.length);
    this.headers = sent.headers;
    this.route = { provider, model: modelAsConfigured(settings, provider, model), pools };
    this.tokens = clampEstimate(settings, this.route, tokens);
    this.accountModel = { provider, account, model: this.route.model };
  }

  /** Whether it has had to wait, and has not started since. */
  get isWaiting(): boolean {
    return this.hasWaited && !this.isUpstream;
  }

  /** Resolves once the caller has had a reply, and the request has ended. What it throws is for the caller. */
  async run(): Promise<void> {
    const { channel, findOwner } = this.parts;
    const spent = await this.services.subscriptions.refusalFor(this.accountModel, false);
    if (spent !== undefined) return channel.answer(spent);
    try {
      await this.request(await findOwner());
    } catch (cause) {
      if (cause instanceof Unserved || hasCode(cause, "attempts_exhausted")) return this.refuse?.();
      throw hasCode(cause, "cancelled", "lost") ? stopped() : cause;
    }
  }

  private async request(owner: Owner): Promise<void> {
    const { call, settings, account, runRequest } = this.parts;
    const estimatedTokens = Math.min(this.tokens, tenantSettings(settings, owner.tenant)?.tokensPerMinute ?? Infinity);
    const spec = { id: this.id, account, estimatedTokens, ...this.route, ...owner };
    const onWait = (waitingOn: WaitingOn | null): void => {
      refuseIfBudgetIsSpent(waitingOn);
      this.hasWaited ||= waitingOn !== null;
    };
    const traceparent = this.headers.traceparent as string | undefined;
    const options = { traceparent, maxAttempts: Infinity, signal: call.signal, onWait, ...spec };
    try {
      await runRequest(options, (request) => this.attempt(request));
    } catch (cause) {
      await this.request(await ownerAfter(this.services.transport, cause, owner));
    }
  }

  /** Resolves if the call was served whole. Throws a retry if another attempt is due. */
  private async attempt(request: StartedRequest): Promise<void> {
    const { subscriptions } = this.services;
    const { call, channel } = this.parts;
    if (channel.hasCallerLeft()) {
      request.setUsage(NOTHING_USED);
      throw new Unserved();
    }
    const watch = setTimeout(() => {
      const { signal } = request;
      const stop = (): void => call.abort(hasCode(signal.reason, "budget_exceeded") ? signal.reason : stopped());
      if (signal.aborted) stop();
      else signal.addEventListener("abort", stop);
    }, WATCH_AFTER_MS);
    this.isUpstream = true;
    try {
      const spent = await subscriptions.refusalFor(this.accountModel, true);
      if (spent !== undefined) {
        request.setUsage(NOTHING_USED);
        this.refuse = () => channel.answer(spent);
        throw new Unserved();
      }
      this.sentAtMs = Date.now();
      const reply = await this.send(request);
      if (mayBeWaitedOut(reply.status)) await this.handleRefusal(request, reply);
      else await this.deliver(request, reply);
    } finally {
      clearTimeout(watch);
      this.isUpstream = false;
      this.hasWaited = true;
    }
  }

  private async send(request: StartedRequest): Promise<UpstreamReply> {
    const { budget } = this;
    const { channel, call } = this.parts;
    try {
      return await channel.send(budget.repeat, this.hasWaited);
    } catch (cause) {
      if (!call.signal.aborted) request.setUsage(NOTHING_USED);
      if (!(cause instanceof Unanswered && cause.isReset)) throw cause;
      const decision = budget.faulted(undefined, cause.wasSent);
      throw decision.isLast ? cause : this.retry(request, decision);
    }
  }

  private async deliver(request: StartedRequest, reply: UpstreamReply): Promise<void> {
    const { subscriptions } = this.services;
    const { status, headers } = reply;
    // The reader is made when it is first needed, which is after the first bytes have gone to the caller.
    let reader: ReplyReader | undefined;
    const getReader = (): ReplyReader =>
      (reader ??= makeReplyReader(headers, [...this.estimate.fields, ...ERROR_FIELDS]));
    const relayed = reply.relay((chunk) => getReader().write(chunk));
    const reported = this.reportRates(request, reply);
    void subscriptions.hear(this.accountModel, { status, headers });
    const isWhole = await relayed;
    const fields = await getReader().end();
    await reported;
    const refusal = refusalOf({ status, headers, body: fields }, Date.now());
    const usage =
      this.estimate.usage(headers, fields, this.sentAtMs) ?? (refusal === undefined ? undefined : NOTHING_USED);
    if (usage !== undefined) request.setUsage(usage);
    if (refusal === undefined && isWhole) return this.budget.served();
    if (!refusal?.canWait) throw new Unserved();
    await this.countRefusal(request);
    // An error inside a stream is too late to retry, but the calls behind this one can still be spared.
    throw this.retry(request, { ...this.decideRetry(refusal), isLast: true }, refusal);
  }

  /** Never rejects: if a report is lost, the provider's next reply says the same. */
  private async reportRates({ id, attempt }: StartedRequest, { status, headers }: UpstreamReply): Promise<void> {
    const rates = ratesIn(headers, Date.now());
    if (rates === undefined || this.route.model === undefined) return;
    if (status < 300) this.estimate.accepted(rates);
    await this.services.transport.call("reportRates", { id, attempt, ...rates }).catch(() => undefined);
  }

  private async handleRefusal(request: StartedRequest, reply: UpstreamReply): Promise<never> {
    const { subscriptions } = this.services;
    const { budget } = this;
    const { status, headers } = reply;
    await this.reportRates(request, reply);
    const bytes = await readRefusal(reply);
    const refusal = refusalOf({ status, headers, body: bytes }, Date.now()) as ProviderRefusal;
    const answer = bytes && { status, headers: reply.headersForCaller(), bytes };
    // It has the provider's headers, so that the client retries as it would without turngate.
    this.refuse = () => (answer ? this.parts.channel.answer(answer) : this.answerUnread(status));
    if (status === 429 || (refusal.canWait && refusal.kind !== "fault")) await this.countRefusal(request);
    await subscriptions.hear(this.accountModel, { status, headers, body: bytes }, refusal);
    if (answer && refusal.kind === "spent_window") subscriptions.keep(this.accountModel, refusal, answer);

    const decision =
      refusal.kind === "fault" ? budget.faulted(refusal.delayMs, true) : refusal.canWait && this.decideRetry(refusal);
    // A 429 that others would get too means that our bucket is fuller than the provider's. A refund would keep it so.
    if (!decision || decision.isAlone || refusal.kind !== "rate_limit") request.setUsage(NOTHING_USED);
    throw decision ? this.retry(request, decision, refusal) : new Unserved();
  }

  /** Never rejects: it is better to lose a count than to fail the call. */
  private async countRefusal({ id, attempt }: StartedRequest): Promise<void> {
    await this.services.transport.call("noteRefusal", { id, attempt }).catch(() => undefined);
  }

  /** Who else a refusal of this scope is about. Callers without a credential cannot be told apart. */
  private cooldownScopeOf(scope: ProviderRefusal["scope"]): CooldownScope {
    const { provider, model, account } = this.accountModel;
    return {
      provider,
      model: scope.endsWith("model") ? model : undefined,
      account: scope.startsWith("account") && account !== ANONYMOUS ? account : undefined,
    };
  }

  private decideRetry({ scope, delayMs }: ProviderRefusal): RetryDecision {
    return this.budget.refused(JSON.stringify(this.cooldownScopeOf(scope)), delayMs);
  }

  private retry(
    request: StartedRequest,
    { isAlone, delayMs, isLast }: RetryDecision,
    refusal?: ProviderRefusal,
  ): Error {
    const scope = isAlone || refusal === undefined ? "turn" : backoffScope(this.cooldownScopeOf(refusal.scope));
    const retry = request.retry({ scope, retryAfterMs: Math.min(delayMs, LONGEST_COOLDOWN_MS) });
    if (!isLast) return retry;
    this.budget.gaveUp();
    return this.services.asLastAttempt(retry);
  }

  private answerUnread(status: number): void {
    const message = `${this.route.provider} refused the call with status ${status}, and its reason could not be read`;
    this.parts.channel.answer(errorReply(this.dialect, this.headers, { status, code: "upstream_refused", message }));
  }
}
