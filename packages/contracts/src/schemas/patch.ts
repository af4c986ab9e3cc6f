import { BOUNDS } from "../bounds.ts";
import { PRESSURE_SIGNALS } from "../host.ts";
import type * as Types from "../settings.ts";
import { DEFAULT_SETTINGS, isJsonObject, mergePatch, named, settingsOfHost } from "../settings.ts";
import { checkNewPatterns } from "./command-patterns.ts";
import { decoderOf } from "./decoding/decoder.ts";
import { checkJson, isPlainObject } from "./decoding/json.ts";
import { invalid, type Path, show } from "./decoding/refusals.ts";
import { Settings, SettingsPatch, Threshold } from "./generated.ts";

const decodePatch = decoderOf<Types.SettingsPatch>(SettingsPatch);
const decodeSettings = decoderOf<Types.Settings>(Settings);
const decodeThreshold = decoderOf<Types.Threshold>(Threshold);

/** All that can be said of a patch without the settings that it will change. */
export function checkPatchIsJson(patch: unknown): Types.SettingsPatch {
  if (!isPlainObject(patch)) throw invalid([], `must be a plain JSON object; got ${show(patch)}`);
  checkJson(patch, [], BOUNDS.bodyBytes);
  return patch;
}

function checkThreshold(threshold: Types.Threshold, path: Path, downward: boolean): void {
  const { enter, stay } = decodeThreshold(threshold, path);
  if (downward ? stay >= enter : stay <= enter) return;
  throw invalid([...path, "stay"], `must be at ${downward ? "least" : "most"} enter (${enter}); got ${stay}`);
}

function checkPacing(pacing: Types.PacingSettings, path: Path): void {
  checkThreshold(pacing.cpuBusy, [...path, "cpuBusy"], false);
  for (const signal of PRESSURE_SIGNALS) {
    for (const level of ["elevated", "severe"] as const) {
      const threshold = pacing[signal][level];
      if (threshold !== null) checkThreshold(threshold, [...path, signal, level], signal === "availableMemory");
    }
  }
}

function checkQuotas(quotas: Record<string, Types.ProviderSettings> | undefined, path: Path): void {
  for (const [name, { maxConcurrent: limit, models }] of Object.entries(quotas ?? {})) {
    if (typeof limit === "object" && limit.min > limit.max) {
      throw invalid([...path, name, "maxConcurrent", "min"], `must be at most max (${limit.max}); got ${limit.min}`);
    }
    checkQuotas(models, [...path, name, "models"]);
  }
}

const hasPrice = (provider: Types.ProviderSettings): boolean =>
  [provider, ...Object.values(provider.models ?? {})].some(
    (each) => (each.inputPricePerMillion ?? each.outputPricePerMillion) !== undefined,
  );

/** A budget that could never be spent would cap nothing, and say nothing of it. */
function checkBudget(budget: Types.Budget | undefined, providers: Types.ProviderSettings[], path: Path): void {
  if (budget === undefined) return;
  if ((budget.tokens ?? budget.cost) === undefined) throw invalid([...path, "budget"], "needs tokens, cost or both");
  if (budget.cost === undefined || providers.some(hasPrice)) return;
  throw invalid(
    [...path, "budget", "cost"],
    "needs prices; set the provider's inputPricePerMillion and outputPricePerMillion",
  );
}

const SECOND_SCHEME = /^https?:\/\/(https?(:\/|\/\/)|[^/]*:\/\/)/i;

/** Such an address parses, with "http" as its host. Only a patch is checked, so a store that holds one still opens. */
function checkNewUpstreams({ providers }: Types.SettingsPatch): void {
  for (const [name, provider] of Object.entries(providers ?? {})) {
    if (SECOND_SCHEME.test(provider?.upstream ?? "")) {
      throw invalid(["providers", name, "upstream"], "must have one scheme, as in https://host, but it has two");
    }
  }
}

/** Prices may be an embedding program's defaults, so only a patch is checked, and the store opens without them. */
function checkNewBudgets(patch: Types.SettingsPatch, { providers, tenants }: Types.Settings): void {
  for (const [name, provider] of Object.entries(providers))
    if (named(patch.providers ?? {}, name)) checkBudget(provider.budget, [provider], ["providers", name]);
  for (const [name, { budget }] of Object.entries(tenants))
    if (named(patch.tenants ?? {}, name)?.budget) checkBudget(budget, Object.values(providers), ["tenants", name]);
}

/**
 * Merges a patch onto the stored overrides and lays the result over the defaults. Only the overrides are to be
 * stored, so that a setting nobody chose follows its default. Throws `TurngateError`; changes neither argument.
 * `defaults` are an embedding program's, and lie between the two.
 */
export function applySettingsPatch(
  overrides: unknown,
  patch: Types.SettingsPatch,
  defaults?: Types.SettingsPatch,
): { overrides: unknown; settings: Types.Settings } {
  const decoded = decodePatch(checkPatchIsJson(patch));
  checkNewUpstreams(decoded);
  checkNewPatterns(decoded);
  const merged = completed(mergePatch(isJsonObject(overrides) ? overrides : {}, decoded), defaults);
  // Small patches must not add up to settings that no single request could carry.
  checkJson(merged, ["settings"], BOUNDS.bodyBytes);
  // The overrides must be valid alone too, since the store may next be opened without these defaults.
  const alone = checkedSettings(DEFAULT_SETTINGS, merged);
  const settings = defaults ? checkedSettings(applySettingsPatch({}, defaults).settings, merged) : alone;
  checkNewBudgets(decoded, settings);
  return { overrides: merged, settings };
}

/** Settings that are valid only with all their parts. */
const WHOLE_SETTINGS = ["budget", "maxConcurrent"];

/** Where a patch has changed one part of such a setting, takes its other parts from the defaults. */
function completed(overrides: unknown, defaults: unknown, depth = 0): unknown {
  if (!isJsonObject(overrides) || !isJsonObject(defaults)) return overrides;
  // At odd depths the keys are users' names, and a pool may well be named "budget".
  const isWhole = (key: string): boolean => depth % 2 === 0 && WHOLE_SETTINGS.includes(key);
  return Object.fromEntries(
    Object.entries(overrides).map(([key, each]) => {
      const beneath = named(defaults, key);
      return [key, isWhole(key) ? mergePatch(beneath, each) : completed(each, beneath, depth + 1)];
    }),
  );
}

/** Makes each "none" remove the limit beneath it. A host's stays, since it lies over the general cap. */
function lifting(overrides: unknown, isTop = true): unknown {
  if (!isJsonObject(overrides)) return overrides === "none" ? null : overrides;
  const lifted = Object.entries(overrides).flatMap(([key, each]) => {
    const changed = isTop && key === "hosts" ? each : lifting(each, false);
    return changed === each ? [] : [[key, changed]];
  });
  return lifted.length === 0 ? overrides : { ...overrides, ...Object.fromEntries(lifted) };
}

function checkedSettings(base: Types.Settings, overrides: unknown): Types.Settings {
  // A cap that was lifted is absent, and takes its built-in value, which is no cap.
  const settings = decodeSettings({ ...DEFAULT_SETTINGS, ...(mergePatch(base, lifting(overrides)) as object) });
  checkPacing(settings.pacing, ["pacing"]);
  checkQuotas(settings.providers, ["providers"]);
  checkQuotas(settings.pools, ["pools"]);
  for (const host of Object.keys(settings.hosts)) {
    checkPacing(settingsOfHost(settings, host).pacing, ["hosts", host, "pacing"]);
  }
  return settings;
}
