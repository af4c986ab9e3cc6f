import { named, poolSettings, type QuotaSettings, type Settings, tenantSettings } from "@turngate/contracts";
import type { Rate } from "../collections/bucket.ts";
import type { QuotaName, QuotaRecord } from "./quota-record.ts";

// The limits of one quota: what the settings say, or for an account what the provider's replies have shown.

export function limitsOf(settings: Settings, { kind, name, provider }: QuotaName): QuotaSettings {
  switch (kind) {
    case "provider":
      return named(settings.providers, name) ?? {};
    case "model":
      return named(named(settings.providers, provider ?? "")?.models, name) ?? {};
    case "pool":
      return poolSettings(settings, name) ?? {};
    case "tenant":
      return { maxConcurrent: tenantSettings(settings, name)?.maxConcurrent };
    case "tenantRequests": {
      const { requestsPerMinute, tokensPerMinute } = tenantSettings(settings, name) ?? {};
      return { requestsPerMinute, tokensPerMinute };
    }
    case "account":
      return {};
  }
}

function requestRateOf({ requestsPerMinute: perMinute, burstMs = 60_000 }: QuotaSettings): Rate | undefined {
  return perMinute === undefined ? undefined : { perMinute, capacity: Math.max(1, (perMinute * burstMs) / 60_000) };
}

function tokenRateOf({ tokensPerMinute: perMinute }: QuotaSettings): Rate | undefined {
  return perMinute === undefined ? undefined : { perMinute, capacity: perMinute };
}

const rateOf = (bucket: Rate | undefined): Rate | undefined =>
  bucket && { perMinute: bucket.perMinute, capacity: bucket.capacity };

/**
 * Requests are counted exactly, so a configured rate of them replaces the learned one. Tokens are only estimated, so
 * the provider's own count of them binds as well as a configured rate.
 */
export function ratesOf(
  settings: Settings,
  quota: QuotaName & { limits: QuotaSettings; record: QuotaRecord },
): [requests: Rate | undefined, tokens: Rate | undefined] {
  const { kind, name, provider, limits, record } = quota;
  if (kind !== "account") return [requestRateOf(limits), tokenRateOf(limits)];
  const ofProvider = named(settings.providers, provider ?? name);
  const configured = ofProvider?.requestsPerMinute ?? named(ofProvider?.models, name)?.requestsPerMinute;
  return [configured === undefined ? rateOf(record.requests) : undefined, rateOf(record.tokens)];
}
