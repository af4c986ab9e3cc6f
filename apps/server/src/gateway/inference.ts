import type { IncomingMessage, ServerResponse } from "node:http";
import {
  type BackoffBody,
  type CooldownScope,
  newId,
  type Settings,
  type Transport,
  TurngateError,
  tenantSettings,
} from "@turngate/contracts";
import { asLastAttempt, type Gate, hasCode, NOTHING_USED, type RunningRequest } from "@turngate/gate";
import { ownHeader } from "../http/request-headers.ts";
import { ANONYMOUS } from "./calls/accounts.ts";
import type { Owner, Owners } from "./calls/owners.ts";
import type { RetryBudget, RetryDecision } from "./calls/retry-budget.ts";
import type { AccountModel, RefusalReply, Subscriptions } from "./calls/subscriptions.ts";
import type { Dialect } from "./dialects/dialect.ts";
import { sendError } from "./errors.ts";
import { headersForCaller } from "./headers.ts";
import type { HeldBody } from "./held-bodies.ts";
import type { CallEstimate, Estimator } from "./metering/estimator.ts";
import { Unanswered } from "./network/unanswered.ts";
import { checkReadable, clampEstimate, modelAsConfigured, parsePools, type Route } from "./quotas.ts";
import { ERROR_FIELDS } from "./replies/error-body.ts";
import { LONGEST_COOLDOWN_MS, ratesIn } from "./replies/rate-headers.ts";
import { mayBeWaitedOut, type ProviderRefusal, refusalOf } from "./replies/refusal.ts";
import { readRefusal, relay } from "./replies/relay.ts";
import { makeReplyReader, type ReplyReader } from "./replies/reply-reader.ts";
import type { Outgoing, Upstreams } from "./upstream.ts";

/** Short, so that the slots of a server that crashed come free soon after its restart. */
export const LEASE_MS = 10_000;
/** Watching for a stop costs a call to the scheduler, which must not hold up the call to the provider. */
const WATCH_AFTER_MS = 20;

/** Ends a request as `failed` without an error for the caller, who gets the provider's own reply or has left. */
class Unserved extends Error {}

const stopped = (): TurngateError => new TurngateError("cancelled", "The call was cancelled, or its turn has ended");

function backoffScope({ model, account }: CooldownScope): BackoffBody["scope"] {
  if (account === undefined) return model === undefined ? "provider" : "model";
  return model === undefined ? "account" : "account_model";
}

/** What all calls share. */
interface Services {
  gate: Gate;
  transport: Transport;
  upstreams: Upstreams;
  estimator: Estimator;
  owners: Owners;
  subscriptions: Subscriptions;
}

interface InferenceParts {
  budget: RetryBudget;
  account: string;
  settings: Settings;
  dialect: Dialect;
  outgoing: Outgoing;
  /** Where the call goes by the settings of this moment. Rejects if the provider no longer has an upstream. */
  locate(): Promise<Outgoing>;
  body: HeldBody;
  turnId: string | undefined;
  response: ServerResponse;
  /** Aborts when the caller has left for good, the request is stopped or the server closes. */
  call: AbortController;
}

/** One gated call: it waits, goes upstream, backs off while it is refused, and is settled from its reply. */
export class Inference {
  private readonly services: Services;
  private readonly parts: InferenceParts;
  private readonly route: Route;
  private readonly estimate: CallEstimate;
  private readonly tokens: number;
  private readonly accountModel: AccountModel;
  /** Once it has waited, the settings are read again before it is sent, since they may have changed. */
  private hasWaited = false;
  private isUpstream = false;
  private sentAtMs = 0;
  private readonly id = newId();
  private readonly cameAtMs = performance.now();
  /** Whether the gateway has put the request on hold. Holds and releases are chained on this, so they run in order. */
  private isHeld = Promise.resolve(false);
  /** Gives the caller the provider's last refusal, which must wait until the cooldown is in force. */
  private refuse: (() => void) | undefined;

  constructor(services: Services, parts: InferenceParts) {
    const { settings, outgoing, dialect, body, response } = parts;
    const { provider } = outgoing;
    const sent = { dialect, path: outgoing.path, headers: response.req.headers, bytes: body.bytes };
    this.estimate = services.estimator.estimate(`${provider}\n${parts.account}`, sent, Date.now());
    const { model, tokens } = this.estimate;
    if (model === undefined) checkReadable(settings, provider, sent);
    const pools = parsePools(ownHeader(response.req, "pools"));
    this.services = services;
    this.parts = parts;
    this.route = { provider, model: modelAsConfigured(settings, provider, model), pools };
    this.tokens = clampEstimate(settings, this.route, tokens);
    this.accountModel = { provider, account: parts.account, model: this.route.model };
  }

  hasWaitedFor(ms: number): boolean {
    const isWaiting = this.hasWaited && !this.isUpstream && !this.parts.response.headersSent;
    return isWaiting && performance.now() - this.cameAtMs >= ms;
  }

  /** Holds the request while its caller is away. One that the operator holds already is left for them to release. */
  setAside(): void {
    const { id } = this;
    this.changeHold(async () => {
      if ((await this.services.transport.call("get", { id })).held) return false;
      return (await this.services.transport.call("hold", { id })).held;
    });
  }

  resume(response: ServerResponse): void {
    this.parts.response = response;
    this.changeHold(async (isHeld) => isHeld && (await this.services.transport.call("unhold", { id: this.id })).held);
  }

  /** If the change fails, the call is ended: it may have started with nobody to answer, or would stay on hold for ever. */
  private changeHold(change: (isHeld: boolean) => Promise<boolean>): void {
    this.isHeld = this.isHeld.then(change).catch((cause) => {
      if (!hasCode(cause, "wrong_state") || this.parts.response.req.socket.destroyed) this.parts.call.abort(cause);
      return false;
    });
  }

  async run(): Promise<void> {
    const { owners, subscriptions } = this.services;
    const { turnId, response, outgoing } = this.parts;
    const spent = await subscriptions.refusalFor(this.accountModel, false);
    if (spent !== undefined) return this.answer(spent);
    try {
      await this.request(await owners.of(response.req, outgoing.provider, turnId));
    } catch (cause) {
      if (cause instanceof Unserved || hasCode(cause, "attempts_exhausted")) return this.refuse?.();
      throw hasCode(cause, "cancelled", "lost") ? stopped() : cause;
    }
  }

  private async request(owner: Owner): Promise<void> {
    const { gate, owners } = this.services;
    const { call, response, settings, account } = this.parts;
    const onConnection = (connected: boolean): void => {
      // A call that still waits is better retried by its client than held through an outage of the store.
      if (connected || this.isUpstream) return;
      call.abort(new TurngateError("storage_failed", "The queue cannot be stored just now: try again"));
    };
    const estimatedTokens = Math.min(this.tokens, tenantSettings(settings, owner.tenant)?.tokensPerMinute ?? Infinity);
    const spec = { id: this.id, account, estimatedTokens, leaseMs: LEASE_MS, ...this.route, ...owner };
    const traceparent = response.req.headers.traceparent as string | undefined;
    const onWait = (waitingOn: unknown): void => {
      this.hasWaited ||= waitingOn !== null;
    };
    const options = { traceparent, maxAttempts: Infinity, signal: call.signal, onConnection, onWait, ...spec };
    try {
      await gate.request(options, (request) => this.attempt(request));
    } catch (cause) {
      await this.request(await owners.after(cause, owner));
    }
  }

  /** Resolves if the call was served whole. Throws a retry if another attempt is due. */
  private async attempt(request: RunningRequest): Promise<void> {
    const { subscriptions } = this.services;
    const { call, response } = this.parts;
    if (response.req.socket.destroyed) {
      request.setUsage(NOTHING_USED);
      throw new Unserved();
    }
    const watch = setTimeout(() => {
      if (request.signal.aborted) call.abort(stopped());
      else request.signal.addEventListener("abort", () => call.abort(stopped()));
    }, WATCH_AFTER_MS);
    this.isUpstream = true;
    try {
      const spent = await subscriptions.refusalFor(this.accountModel, true);
      if (spent !== undefined) {
        request.setUsage(NOTHING_USED);
        this.refuse = () => this.answer(spent);
        throw new Unserved();
      }
      this.sentAtMs = Date.now();
      const reply = await this.send(request);
      if (mayBeWaitedOut(reply.statusCode)) await this.handleRefusal(request, reply);
      else await this.deliver(request, reply);
    } finally {
      clearTimeout(watch);
      this.isUpstream = false;
      this.hasWaited = true;
    }
  }

  private async send(request: RunningRequest): Promise<IncomingMessage> {
    const { upstreams } = this.services;
    const { body, call, budget, locate } = this.parts;
    try {
      const outgoing = this.hasWaited ? await locate() : this.parts.outgoing;
      outgoing.headers["content-length"] = body.bytes.length;
      outgoing.headers["accept-encoding"] = "identity";
      return await upstreams.send(outgoing, body.bytes, call.signal, budget.repeat);
    } catch (cause) {
      if (!call.signal.aborted) request.setUsage(NOTHING_USED);
      if (!(cause instanceof Unanswered && cause.isReset)) throw cause;
      const decision = budget.faulted(undefined, cause.wasSent);
      throw decision.isLast ? cause : this.retry(request, decision);
    }
  }

  private async deliver(request: RunningRequest, reply: IncomingMessage): Promise<void> {
    const { subscriptions } = this.services;
    const { response, body, budget } = this.parts;
    const { statusCode: status = 0, headers } = reply;
    body.release();
    // The reader is made when it is first needed, which is after the first bytes have gone to the caller.
    let reader: ReplyReader | undefined;
    const getReader = (): ReplyReader =>
      (reader ??= makeReplyReader(headers, [...this.estimate.fields, ...ERROR_FIELDS]));
    const relayed = relay(reply, response, (chunk) => getReader().write(chunk));
    const reported = this.reportRates(request, reply);
    void subscriptions.hear(this.accountModel, { status, headers });
    const isWhole = await relayed;
    const fields = await getReader().end();
    await reported;
    const refusal = refusalOf({ status, headers, body: fields }, Date.now());
    const usage =
      this.estimate.usage(headers, fields, this.sentAtMs) ?? (refusal === undefined ? undefined : NOTHING_USED);
    if (usage !== undefined) request.setUsage(usage);
    if (refusal === undefined && isWhole) return budget.served();
    if (!refusal?.canWait) throw new Unserved();
    await this.countRefusal(request);
    // An error inside a stream is too late to retry, but the calls behind this one can still be spared.
    throw this.retry(request, { ...this.decideRetry(refusal), isLast: true }, refusal);
  }

  /** Never rejects: if a report is lost, the provider's next reply says the same. */
  private async reportRates(
    { id, attempt }: RunningRequest,
    { statusCode = 0, headers }: IncomingMessage,
  ): Promise<void> {
    const rates = ratesIn(headers, Date.now());
    if (rates === undefined || this.route.model === undefined) return;
    if (statusCode < 300) this.estimate.accepted(rates);
    await this.services.transport.call("reportRates", { id, attempt, ...rates }).catch(() => undefined);
  }

  private async handleRefusal(request: RunningRequest, reply: IncomingMessage): Promise<never> {
    const { subscriptions } = this.services;
    const { budget } = this.parts;
    const { statusCode: status = 0, headers } = reply;
    await this.reportRates(request, reply);
    const bytes = await readRefusal(reply);
    const refusal = refusalOf({ status, headers, body: bytes }, Date.now()) as ProviderRefusal;
    const answer = bytes && { status, headers: headersForCaller(reply), bytes };
    this.refuse = () => (answer ? this.answer(answer) : this.answerUnread(status));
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
  private async countRefusal({ id, attempt }: RunningRequest): Promise<void> {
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
    return this.parts.budget.refused(JSON.stringify(this.cooldownScopeOf(scope)), delayMs);
  }

  private retry(
    request: RunningRequest,
    { isAlone, delayMs, isLast }: RetryDecision,
    refusal?: ProviderRefusal,
  ): Error {
    const scope = isAlone || refusal === undefined ? "turn" : backoffScope(this.cooldownScopeOf(refusal.scope));
    const retry = request.retry({ scope, retryAfterMs: Math.min(delayMs, LONGEST_COOLDOWN_MS) });
    if (!isLast) return retry;
    this.parts.budget.gaveUp();
    return asLastAttempt(retry);
  }

  /** Sends the refusal with the provider's headers, so that the client retries as it would without the gateway. */
  private answer({ status, headers, bytes }: RefusalReply): void {
    this.parts.response.writeHead(status, headers).end(bytes);
  }

  private answerUnread(status: number): void {
    const message = `${this.route.provider} refused the call with status ${status}, and its reason could not be read`;
    sendError(this.parts.response, this.parts.dialect, { status, code: "upstream_refused", message });
  }
}
