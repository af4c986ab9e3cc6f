import { type AccountStatus, BOUNDS, type Transport, type WindowReport } from "@turngate/contracts";
import { LRUCache } from "lru-cache";
import type { Reply } from "../replies/error-body.ts";
import { type ProviderRefusal, windowsOf } from "../replies/refusal.ts";
import type { WholeReply } from "./channel.ts";

const MOST_SPENT = 1000;

/** A larger refusal is not kept, and the next call goes upstream. */
const KEPT_BYTES = 16 * 1024;
const PROBE_EVERY_MS = 30_000;

/** One account's use of a model. */
export interface AccountModel {
  provider: string;
  account: string;
  model: string | undefined;
}

interface Spent {
  answer: WholeReply;
  probeAtMs: number;
}

const keyOf = ({ provider, account }: AccountModel, model = ""): string => `${provider}\n${account}\n${model}`;

/** Tells the scheduler of windows, and answers for the provider while the scheduler has one as spent. */
export class Subscriptions {
  private readonly transport: Pick<Transport, "call">;
  private readonly probeEveryMs: number;
  private readonly spent = new LRUCache<string, Spent>({ max: MOST_SPENT });
  private readonly labels: { ageMs: number };

  constructor(transport: Pick<Transport, "call">, labels: { ageMs: number }, probeEveryMs: number = PROBE_EVERY_MS) {
    this.labels = labels;
    this.transport = transport;
    this.probeEveryMs = probeEveryMs;
  }

  /** Never rejects. `refusal` is the reply's, if it has been read. */
  async hear(caller: AccountModel, reply: Reply, refusal?: ProviderRefusal): Promise<void> {
    if (reply.status < 300) for (const model of ["", caller.model]) this.spent.delete(keyOf(caller, model));
    const nowMs = Date.now();
    const windows = windowsOf(reply, nowMs).flatMap(({ name, model, usedPercent, resetsAtMs, isSpent }) => {
      const spent = isSpent && refusal?.kind === "spent_window";
      const resetsInMs = resetsAtMs === undefined ? spent && refusal.delayMs : resetsAtMs - nowMs;
      if (!resetsInMs) return [];
      const known = { ...(model && { model }), ...(usedPercent !== undefined && { usedPercent }) };
      return [{ name, ...known, spent, resetsInMs: Math.min(BOUNDS.durationMs, Math.ceil(resetsInMs)) }];
    });
    if (windows.length > 0) await this.report(caller, windows);
  }

  keep(caller: AccountModel, { scope }: ProviderRefusal, answer: WholeReply): void {
    if (answer.bytes.length > KEPT_BYTES) return;
    const { "set-cookie": _cookie, date: _date, ...headers } = answer.headers;
    const key = keyOf(caller, scope === "account" ? "" : caller.model);
    this.spent.set(key, { answer: { ...answer, headers }, probeAtMs: performance.now() + this.probeEveryMs });
  }

  /** The provider's last refusal, unless it is time to ask again. A call that `isStarting` then becomes the probe. */
  async refusalFor(caller: AccountModel, isStarting: boolean): Promise<WholeReply | undefined> {
    const spent = this.spent.get(keyOf(caller)) ?? this.spent.get(keyOf(caller, caller.model));
    if (spent === undefined) return undefined;
    const status = await this.report(caller, []);
    if (!status?.windows.some((window) => window.spent)) return undefined;
    if (performance.now() < spent.probeAtMs) return spent.answer;
    if (isStarting) spent.probeAtMs = performance.now() + this.probeEveryMs;
    return undefined;
  }

  /** If this is lost, the provider's next reply says the same. */
  private report({ provider, account }: AccountModel, windows: WindowReport[]): Promise<AccountStatus | undefined> {
    const labelsAgeMs = Math.min(BOUNDS.durationMs, Math.ceil(this.labels.ageMs));
    return this.transport.call("reportWindows", { provider, account, windows, labelsAgeMs }).catch(() => undefined);
  }
}
