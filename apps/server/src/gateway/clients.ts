import { named } from "@turngate/contracts";
import type { Variables } from "@turngate/providers/dialects/dialect";
import { DIALECTS } from "@turngate/providers/dialects/index";
import { ollamaVariables } from "@turngate/providers/dialects/ollama";

// `turngate run` loads this, so it must import nothing of the server, and of the providers only the dialects.

const CLIENTS = DIALECTS.flatMap(({ clients }) => clients ?? []);

/** The providers that need no address, each with the variable of its own clients. */
export const KNOWN_PROVIDERS: Record<string, { upstream: string; variable: string }> = Object.fromEntries(
  CLIENTS.flatMap(({ upstreams = {}, variable }) =>
    Object.entries(upstreams).map(([name, upstream]) => [name, { upstream, variable }]),
  ),
);

const addressOf = (server: string, provider: string, id?: string): string =>
  `${server}/gateway/${encodeURIComponent(provider)}${id === undefined ? "" : `/turns/${encodeURIComponent(id)}`}`;

const certainVariables = (base: string, provider: string, upstream: URL): Variables | undefined =>
  CLIENTS.map((each) => each.byUpstream?.(base, upstream, provider)).find(Boolean);

const hintedBy = (provider: string): typeof CLIENTS => CLIENTS.filter(({ byName }) => byName?.pattern.test(provider));

function likelyVariables(base: string, provider: string): Variables {
  const hinted = hintedBy(provider).map(({ byName }) => byName?.variables(base));
  // With no evidence it is taken for a local server, which may speak all that Ollama's does.
  return hinted.length > 0 ? Object.assign({}, ...hinted) : ollamaVariables(base);
}

/** The variables from which a user picks the one that points a program at a provider's gateway. */
export function gatewayVariables(server: string, provider: string, upstream: string): Variables {
  const base = addressOf(server, provider);
  const variables = certainVariables(base, provider, new URL(upstream)) ?? likelyVariables(base, provider);
  return { TURNGATE_GATEWAY_URL: base, ...variables };
}

/** The variables of the SDKs whose keys a provider's name asks for. In `ollama-gpt-oss`, the rest names a model. */
function variablesNamedBy(provider: string): (string | undefined)[] {
  const hinted = hintedBy(provider).map(({ variable }) => variable);
  if (hinted.includes("OLLAMA_HOST")) return ["OLLAMA_HOST"];
  return [...hinted, named(KNOWN_PROVIDERS, provider.toLowerCase())?.variable];
}

/** Where each SDK finds a key that the user did not pick for this upstream, by the variable of its address. */
const KEY_VARIABLES: Record<string, string[]> = {
  ANTHROPIC_BASE_URL: ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN"],
  OPENAI_BASE_URL: ["OPENAI_API_KEY"],
  OLLAMA_HOST: ["OLLAMA_API_KEY"],
};

/**
 * What points a turn's command at a provider's gateway. An SDK's key is for that upstream if its domain, the provider's
 * name or the SDK's address in `env` says so. Any other SDK's address tells the gateway which keys to hold back.
 */
export function turnVariables(
  server: string,
  provider: string,
  upstream: string,
  id: string,
  env: Variables,
): Variables {
  const [base, url] = [addressOf(server, provider, id), new URL(upstream)];
  const certain = certainVariables(base, provider, url);
  if (certain !== undefined) return { TURNGATE_GATEWAY_URL: base, ...certain };
  const leadsThere = (address = ""): boolean =>
    [url.origin, addressOf(server, provider)].some((root) => `${address}/`.startsWith(`${root}/`)) &&
    !/\/(keyless|guessed)(\/|$)/.test(address);
  const baseFor = (name: string): string => {
    if (variablesNamedBy(provider).includes(name) || leadsThere(env[name])) return base;
    const hasOthersKey = hintedBy(provider).length > 0 || KEY_VARIABLES[name]?.some((key) => env[key]);
    return `${base}/${hasOthersKey ? "keyless" : "guessed"}`;
  };
  const names = Object.keys(likelyVariables(base, provider));
  const entries = names.map((name) => [name, likelyVariables(baseFor(name), provider)[name]]);
  return { TURNGATE_GATEWAY_URL: base, ...Object.fromEntries(entries) };
}
