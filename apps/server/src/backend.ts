import { Admission, type AdmissionOptions, type AdmissionService, layer } from "@turngate/admission";
import type { Transport, TurngateError } from "@turngate/contracts";
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import type * as Scope from "effect/Scope";
import type { Endpoint } from "./http/router.ts";
import { readTokens } from "./tokens/files.ts";
import { Tokens } from "./tokens/tokens.ts";

/** What the HTTP server stands on: a service of its own, or its place in a fleet. */
export interface Backend extends Pick<AdmissionService, "shutdown" | "machine"> {
  transport: Transport;
  tokens: Tokens;
  /** Makes new tokens. The old ones work until the given time. */
  rotateTokens(untilWallMs: number): Effect.Effect<void, TurngateError>;
  endpoints: readonly Endpoint[];
  /** How long settings may be cached, given that they can be changed through another server. */
  settingsMaxAgeMs: number;
  /** Call once the server listens at `url`. No turn starts here before. */
  start(url: string): Effect.Effect<void, TurngateError>;
}

export function openAlone(options: AdmissionOptions): Effect.Effect<Backend, TurngateError, Scope.Scope> {
  return Effect.gen(function* () {
    // The lock comes first: nothing else in the directory may be touched without it.
    const service = Context.get(yield* Layer.build(layer({ ...options, startPumping: false })), Admission);
    const tokens = new Tokens(options.dataDir, yield* readTokens(options.dataDir));
    return {
      ...service,
      tokens,
      rotateTokens: (untilWallMs) => tokens.rotate(untilWallMs),
      endpoints: [],
      settingsMaxAgeMs: Infinity,
      start: () => service.start,
    };
  });
}
