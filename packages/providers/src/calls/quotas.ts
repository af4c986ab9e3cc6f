import { BOUNDS, named, poolSettings, type QuotaSettings, type Settings, TurngateError } from "@turngate/contracts";
import { type Call, readCall } from "../metering/estimate.ts";

export interface Route {
  provider: string;
  model: string | undefined;
  pools: string[];
}

/** To Ollama, `qwen3` and `qwen3:latest` are one model, so both take the name that the settings use. */
export function modelAsConfigured(settings: Settings, provider: string, model: string | undefined): string | undefined {
  const models = named(settings.providers, provider)?.models;
  if (model === undefined || named(models, model) !== undefined) return model;
  const alias = model.endsWith(":latest") ? model.slice(0, -":latest".length) : `${model}:latest`;
  return named(models, alias) === undefined ? model : alias;
}

export const hasLimit = (quota: QuotaSettings): boolean =>
  (quota.maxConcurrent ?? quota.requestsPerMinute ?? quota.tokensPerMinute) !== undefined;

export const hasModelLimits = (settings: Settings, provider: string): boolean =>
  Object.values(named(settings.providers, provider)?.models ?? {}).some(hasLimit);

/** For a call whose model is unknown. The provider may be able to read its body, and the call would then skip a limit. */
export function checkReadable(settings: Settings, provider: string, call: Call): void {
  if (!hasModelLimits(settings, provider) || readCall(call).isRead) return;
  const advice = "send a JSON object or a form of at most 32 MiB, plain or in gzip, deflate, br or zstd";
  const message = `${provider} has limits by model, and the body cannot be read to find this call's model: ${advice}`;
  throw new TurngateError("invalid_request", message);
}

/** The limits of the provider and of the model, where they are set. */
function providerQuotas(settings: Settings, { provider, model }: Route): QuotaSettings[] {
  const own = named(settings.providers, provider);
  return [own, model === undefined ? undefined : named(own?.models, model)].filter((quota) => quota !== undefined);
}

/** An estimate is a guess, and one above a whole bucket would be refused. The usage settles the rest. */
export function clampEstimate(settings: Settings, route: Route, tokens: number): number {
  const pools = route.pools
    .slice(0, BOUNDS.poolsPerTurn)
    .map((name) => poolSettings(settings, name.slice(0, BOUNDS.nameLength)));
  const buckets = [...providerQuotas(settings, route), ...pools].map((quota) => quota?.tokensPerMinute ?? Infinity);
  return Math.floor(Math.min(tokens, ...buckets));
}
