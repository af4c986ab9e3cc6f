import {
  Admission,
  type AdmissionService,
  Machine,
  type MachineService,
  type ServiceOptions,
  serviceLayer,
} from "@turngate/admission";
import type { TurngateError } from "@turngate/contracts";
import { Store } from "@turngate/store";
import { connectFleet, type FleetDatabase, type Leadership } from "@turngate/store/postgres";
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import type * as Scope from "effect/Scope";
import { forwardTo } from "./forward.ts";
import type { CurrentRoute } from "./route.ts";

/** How often a follower tries the lock, a leader shows PostgreSQL that it lives, and each looks for new tokens. */
const POLL_MS = 500;

export interface Candidate {
  storeUrl: string;
  /** Where the other servers reach this one. */
  url: string;
  /** Whether the token may go in clear to a leader beyond loopback. */
  plainHttp: boolean;
  token(): string;
  followTokens(database: FleetDatabase): Effect.Effect<void, TurngateError>;
  machine: MachineService;
  current: CurrentRoute;
  service: ServiceOptions;
  /** Called with the service on taking the lead, and with `undefined` on losing it. */
  onLead(service: AdmissionService | undefined): void;
  /** Called on finding the leader: a new one, or the same after a failure. */
  onFollow(): void;
  onFailure(error: TurngateError): void;
}

/** Passes calls to whoever leads, until this server gets the lock itself. */
function follow(database: FleetDatabase, self: Candidate): Effect.Effect<Leadership, TurngateError> {
  let followed: { epoch: number; close(): void } | undefined;
  const letGo = (): void => {
    self.current.set(undefined);
    followed?.close();
  };
  return Effect.gen(function* () {
    for (;;) {
      const leadership = yield* database.tryLead({ name: self.machine.name, url: self.url });
      if (leadership !== null) return leadership;
      const leader = yield* database.leader;
      if (leader !== null && leader.epoch !== followed?.epoch) {
        letGo();
        const route = forwardTo(leader.url, self.token, self.machine, self.plainHttp);
        followed = { epoch: leader.epoch, close: route.close };
        self.onFollow();
        self.current.set(route);
      }
      yield* Effect.sleep(POLL_MS);
    }
  }).pipe(Effect.ensuring(Effect.sync(letGo)));
}

/** Runs the one scheduler of the fleet, until the connection or the epoch is lost. */
function lead({ store, confirm }: Leadership, self: Candidate): Effect.Effect<never, TurngateError, Scope.Scope> {
  const serve = Effect.gen(function* () {
    const parts = Layer.merge(Layer.succeed(Store, store), Layer.succeed(Machine, self.machine));
    const service = Context.get(yield* Layer.build(Layer.provide(serviceLayer(self.service), parts)), Admission);
    yield* Effect.addFinalizer(() =>
      Effect.sync(() => {
        self.current.set(undefined);
        self.onLead(undefined);
      }),
    );
    self.onLead(service);
    self.current.set({ transport: service.transport });
    return yield* Effect.never;
  });
  return Effect.raceFirst(Effect.forever(Effect.delay(confirm, POLL_MS)), serve);
}

/** Follows or leads, for as long as it runs. Whatever fails, it drops the connection and begins again. */
export function takePart(self: Candidate): Effect.Effect<never> {
  const term = Effect.gen(function* () {
    const database = yield* connectFleet(self.storeUrl);
    yield* database.claimName(self.machine.name);
    // A read that fails is made up for by the next, and a connection that is lost ends the term by itself.
    const followTokens = Effect.ignore(self.followTokens(database));
    yield* Effect.forkScoped(Effect.forever(Effect.andThen(followTokens, Effect.sleep(POLL_MS))));
    return yield* lead(yield* follow(database, self), self);
  });
  return Effect.scoped(term).pipe(
    Effect.catchAll((error) => Effect.sync(() => self.onFailure(error))),
    Effect.andThen(Effect.sleep(POLL_MS)),
    Effect.forever,
  );
}
