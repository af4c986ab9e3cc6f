import { named, type Settings, TurngateError } from "@turngate/contracts";
import { show } from "@turngate/contracts/schemas";
import { canonicalPath, type Dialect, inferenceDialect } from "@turngate/providers";
import { LRUCache } from "lru-cache";
import { joinPath } from "./path.ts";

const MOST_TARGETS = 256;

/** Where a caller's path leads. */
interface Target {
  upstream: URL;
  /** The upstream's path, without a query. */
  path: string;
  /** The API of a path that is gated. */
  dialect: Dialect | undefined;
}

/** Callers use the same few paths over and over, so each is worked out once. */
export class Targets {
  private readonly known = new LRUCache<string, Target>({ max: MOST_TARGETS });

  of(settings: Settings, provider: string, segments: readonly string[]): Target {
    const address = named(settings.providers, provider)?.upstream;
    if (address === undefined) {
      const message = `Provider ${show(provider)} has no upstream: set its "upstream" under "providers" in the settings`;
      throw new TurngateError("not_found", message);
    }
    // A caller's path holds no space, so the last one parts the two.
    const key = `${address} ${segments.join("/")}`;
    let target = this.known.get(key);
    if (target === undefined) {
      const upstream = new URL(address);
      const path = joinPath(upstream.pathname, segments);
      target = { upstream, path, dialect: inferenceDialect(canonicalPath(path)) };
      this.known.set(key, target);
    }
    return target;
  }
}
