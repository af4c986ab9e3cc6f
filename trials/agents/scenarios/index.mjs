import { commands } from "./commands.mjs";
import { endings } from "./endings.mjs";
import { failures } from "./failures.mjs";
import { guard } from "./guard.mjs";
import { prompts } from "./prompts.mjs";
import { routing } from "./routing.mjs";
import { sessions } from "./sessions.mjs";
import { setups } from "./setups.mjs";
import { waits } from "./waits.mjs";

/**
 * `play(rig, agent)` throws, or resolves with a remark. It is called for each agent, or for each of `only`, but for none of `except`.
 * With `together`, it is called once, on a rig that has them all.
 */
export const SCENARIOS = {
  ...waits,
  ...prompts,
  ...endings,
  ...commands,
  ...failures,
  ...setups,
  ...routing,
  ...sessions,
  ...guard,
};
