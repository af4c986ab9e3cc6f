import { newId, type Transport } from "@turngate/contracts";
import type { GatedFetch, Owner, RunRequest } from "@turngate/providers";
import { watchAbort } from "./abort.ts";
import { turnOn } from "./current-turn.ts";
import { checkOptions, invalid } from "./options.ts";
import { NO_RETRY } from "./retry.ts";
import { asLastAttempt } from "./run/attempts.ts";
import type { GateContext } from "./run/held-turn.ts";
import type { FetchOptions, Gate } from "./types.ts";

const isName = (value: unknown): boolean => typeof value === "string" && value !== "";

function checkFetch(options: FetchOptions): void {
  checkOptions(options, {
    provider: [isName, "a name"],
    pools: [(value) => Array.isArray(value) && value.every(isName), "a list of names"],
    parentId: [isName, "the id of a turn"],
    tenant: [isName, "a name"],
    priority: [isName, "a priority"],
    fetch: [(value) => typeof value === "function", "a function"],
  });
  if (options.provider === undefined) throw invalid("provider", 'is missing: call fetch({ provider: "anthropic" })');
}

/** The gate's `fetch`. The code that makes the calls is loaded when this is first called. */
export function fetchOn(context: GateContext, request: Gate["request"], labelSecret?: () => string): Gate["fetch"] {
  const { client } = context;
  let loaded: Promise<GatedFetch> | undefined;

  async function load(): Promise<GatedFetch> {
    const { GatedFetch } = await import("@turngate/providers");
    // A report that meets an outage is left out, so that it holds up no reply.
    const call: Transport["call"] = (name, input) =>
      client.call(name, input, name === "settings" || name === "get" ? undefined : NO_RETRY);
    const ownSecret = newId();
    return new GatedFetch({
      transport: { call },
      asLastAttempt,
      labelSecret: labelSecret ?? (() => ownSecret),
      watchAbort,
    });
  }

  /** The submit reports whatever is wrong with the id. */
  async function ownerNamed(parentId: string): Promise<Owner> {
    const parent = await client.call("get", { id: parentId }).catch(() => undefined);
    return { parentId, threadId: parent?.threadId ?? undefined };
  }

  return (options) => {
    checkFetch(options);
    // Read now, so that the result may itself become the global `fetch`.
    const { provider, parentId, tenant, priority, fetch = globalThis.fetch } = options;
    const pools = [...new Set(options.pools)];
    loaded ??= load();
    const ready = loaded;
    // Each call reports a failure to load.
    ready.catch(() => undefined);
    return async (input, init) => {
      const turn = turnOn(context);
      const findOwner = (): Owner | Promise<Owner> => {
        if (parentId !== undefined) return ownerNamed(parentId);
        return turn ? { parentId: turn.id, threadId: turn.threadId ?? undefined } : { tenant, priority };
      };
      const runRequest: RunRequest = (spec, work) =>
        turn && spec.parentId === turn.id
          ? turn.request({ ...spec, parentId: undefined } as typeof spec, work)
          : request(spec, work);
      return (await ready).fetch({ provider, pools, findOwner, runRequest, fetch }, input, init);
    };
  };
}
