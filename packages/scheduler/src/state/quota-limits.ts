import { named, poolSettings, type QuotaSettings, type Settings, tenantSettings } from "@turngate/contracts";
import type { Rate } from "../collections/bucket.ts";
import type { QuotaName } from "./quota-record.ts";

// What the settings say of one quota.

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

export function requestRateOf({ requestsPerMinute: perMinute, burstMs = 60_000 }: QuotaSettings): Rate | undefined {
  return perMinute === undefined ? undefined : { perMinute, capacity: Math.max(1, (perMinute * burstMs) / 60_000) };
}

export function tokenRateOf({ tokensPerMinute: perMinute }: QuotaSettings): Rate | undefined {
  return perMinute === undefined ? undefined : { perMinute, capacity: perMinute };
}
