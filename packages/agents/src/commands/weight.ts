import { existsSync } from "node:fs";
import type { CommandKind } from "@turngate/contracts";
import { layersOf } from "./launchers.ts";
import { judge, usesDaemon, type Verdict } from "./list.ts";
import { type Patterns, pinnedWeights } from "./patterns.ts";
import { labelOfProfile, profileIn } from "./profile.ts";
import { projectOf } from "./project.ts";
import { type Step, stepsIn } from "./script.ts";
import { anyOf, inSequence, type Signature, signatureOf } from "./signature.ts";

const MAX_LENGTH = 16_384;
/** These say least of what a script does. */
const FILLERS = anyOf("cd pushd popd export set unset source \\. echo printf true : exit mkdir tee head tail");

/**
 * A command's signature for its profile, and for its label. `make -n` and `make` have one signature but two weights, and
 * what is measured of one must not judge the other. So the word that tells them apart is added.
 */
function signaturesOf({ words }: Step, verdict: Verdict | undefined): { exact: Signature; readable: Signature } {
  const plain = signatureOf(words);
  const { shown, hidden = [] } = plain;
  if (verdict === undefined || judge(layersOf(shown))?.isHeavy === verdict.isHeavy)
    return { exact: plain, readable: plain };
  const cue = verdict.cue ?? "…";
  if (shown.includes(cue) || (verdict.cue === undefined && !verdict.isHeavy)) return { exact: plain, readable: plain };
  const readable = { ...plain, shown: [...shown, cue] };
  return { exact: hidden.some((word) => word.toLowerCase().includes(cue)) ? plain : readable, readable };
}

function weighSteps(steps: Step[], cwd: string, patterns: Patterns): CommandKind {
  const home = projectOf(cwd);
  const pinned = pinnedWeights(steps, [cwd, home.root], patterns);
  const all = steps.map((step, at) => {
    const verdict = judge(step.layers);
    return { ...step, ...signaturesOf(step, verdict), isHeavy: pinned[at] ?? verdict?.isHeavy };
  });
  const notLight = all.filter(({ isHeavy }) => isHeavy !== false);
  const notFillers = all.filter(({ exact }) => !FILLERS.test(exact.shown[0] ?? ""));
  const telling = [notLight, notFillers].find((some) => some.length > 0) ?? all.slice(-1);
  const folder = telling[0]?.folder ?? cwd;
  const project = folder !== cwd && existsSync(folder) ? projectOf(folder) : home;
  return {
    profile: profileIn(project, inSequence(telling.map(({ exact }) => exact))),
    label: labelOfProfile(profileIn(project, inSequence(telling.map(({ readable }) => readable)))),
    weight: all.some(({ isHeavy }) => isHeavy) ? "heavy" : notLight.length > 0 ? "unknown" : "light",
    isPinned: pinned.includes(true) || (notLight.length === 0 && pinned.includes(false)),
    parts: notLight.length > 1 ? notLight.map(({ exact }) => profileIn(project, exact)) : undefined,
    usesDaemon: telling.some(({ layers }) => usesDaemon(layers)),
  };
}

/** What the shell text that an agent is about to run in `cwd` says of it. */
export function weigh(script: string, cwd: string, patterns: Patterns): CommandKind {
  try {
    return weighSteps(stepsIn(script.slice(0, MAX_LENGTH), cwd), cwd, patterns);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    // Text that nests too deeply to read is left to be measured.
    return { ...weighSteps([], cwd, {}), weight: "unknown" };
  }
}
