import { runToEnd } from "./ending.ts";
import { type Scenario, Violation } from "./scenario.ts";
import { Service } from "./service.ts";
import { ModelStore, type SimulatedStore } from "./store.ts";

export interface Result {
  steps: number;
  starts: number;
  violation?: Violation;
}

export async function run(
  scenario: Scenario,
  store: SimulatedStore = new ModelStore(),
  trace?: string[],
): Promise<Result> {
  const service = new Service(scenario, store, trace);
  let violation: Violation | undefined;
  try {
    for (const step of scenario.steps) await service.perform(step);
    await runToEnd(service, scenario.hasArrivals);
  } catch (error) {
    violation = error instanceof Violation ? error : new Violation("crash", (error as Error).stack ?? String(error));
  }
  return { steps: service.steps, starts: service.starts, violation };
}
