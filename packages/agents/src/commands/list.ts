import { takesPrompt } from "../index.ts";
import { familyOf, launchIn, startsIn } from "./launchers.ts";
import * as list from "./programs.ts";

export interface Verdict {
  isHeavy: boolean;
  /** The word that decided. It comes from the list, so it may be shown. */
  cue?: string;
}

/** Words that lead to a task's name, as in `npm run`, `docker compose` and `uv pip`. */
const LEADS_TO_TASK =
  /^(run|run-script|run-many|affected|tasks?|compose|buildx|image|pip|pub|tool|flake|foreach|workspaces)$/;
/** Their `run` starts the user's program, and names no task. */
const RUNS_A_PROGRAM = /^(cargo|go|dotnet|swift|flutter|dart|bazel(isk)?|nix|docker(-compose)?|podman|uv|poetry|pipx)$/;
const BUILD_OPTION_WITH_VALUE = /^(-[CfIjlpPTx]|-pl|--(directory|file|tests|projects|args))$/;
const RUNNER_OPTIONS = { options: "-f= --file= --profile= --env-file= --scope=" };

/** By the words in the name of a task, a subcommand or a script. */
function ofTask(name: string): Verdict | undefined {
  const words = name
    .slice(0, 100)
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[^a-z\d]+/);
  const [job, idle] = [list.JOB_WORDS, list.IDLE_WORDS].map((kind) => words.find((word) => kind.test(word)));
  const overriding = words.find((word) => list.OVERRIDING_WORDS.test(word));
  if (overriding !== undefined) return { isHeavy: false, cue: overriding };
  // `test:ui` opens the runner's window, and stays.
  if (/^(test|e2e):(.*:)?ui$/.test(name)) return { isHeavy: false, cue: "ui" };
  if (/^docs?$/.test(name)) return { isHeavy: true, cue: name };
  if (job !== undefined && (idle !== words[0] || idle === "run")) return { isHeavy: true, cue: job };
  const cue = idle ?? words.find((word) => list.CLEANING_WORDS.test(word));
  return cue === undefined ? undefined : { isHeavy: false, cue };
}

function ofBuildTool([, ...args]: string[]): Verdict {
  const verdicts = args.flatMap((word, at) => {
    const before = args[at - 1] ?? "";
    if (/^-|=|^\d+$/.test(word) || BUILD_OPTION_WITH_VALUE.test(before)) return [];
    return ofTask(word) ?? (before.startsWith("--") ? [] : { isHeavy: true });
  });
  return verdicts.find(({ isHeavy }) => isHeavy) ?? verdicts[0] ?? { isHeavy: true };
}

function ofRunner(program: string, words: string[]): Verdict | undefined {
  let from = 1;
  for (let depth = 0; depth < 3; depth++) {
    const { places } = startsIn(words, from, RUNNER_OPTIONS);
    const lead = places.find((at) => LEADS_TO_TASK.test(words[at] as string));
    const target = words.find((word) => /^--targets?=/.test(word));
    if (program === "yarn" && words[from] === "workspace") from += 2;
    else if (lead === undefined) {
      const names = [...places.map((at) => words[at] as string), ...(program === "nx" && target ? [target] : [])];
      return names.map(ofTask).find((verdict) => verdict !== undefined);
    } else if (words[lead] === "run" && RUNS_A_PROGRAM.test(program)) return undefined;
    else from = lead + 1;
  }
  return undefined;
}

/** By the program that stands first. A launcher is not looked through. */
function ofProgram(words: string[]): Verdict | undefined {
  const [file = "", first = ""] = words;
  const program = familyOf(file);
  const form = list.HEAVY_FORMS.exec([program, ...words.slice(1).map((word) => word.replace(/\s/g, "_"))].join(" "));
  if (form) return { isHeavy: true, cue: form.slice(1).find((word) => word !== undefined) };
  if (list.HEAVY_PROGRAMS.test(program)) {
    const isIdle = /^(watch|dev|serve|list|init|version|help|fmt|cache|linters|stop|status|clean)$/.test(first);
    return isIdle && words[2] !== "build" && words[2] !== "test"
      ? { isHeavy: false, cue: first }
      : { isHeavy: true, cue: program };
  }
  if (list.BUILD_TOOLS.test(program)) return ofBuildTool(words);
  if (list.TASK_RUNNERS.test(program)) return ofRunner(program, words);
  // A project's own script, such as scripts/test or build.sh, says by its name what it does.
  const isScript = /\.(ba)?sh$/.test(program) || (/^[^/].*\//.test(file) && !program.includes("."));
  const byName = isScript ? ofTask(program) : undefined;
  if (byName !== undefined) return byName;
  if (list.LIGHT_PROGRAMS.test(program)) return { isHeavy: false };
  const isJob = list.JOB_SUBCOMMANDS.test(first) && !takesPrompt(program) && launchIn(words) === undefined;
  return isJob ? { isHeavy: true, cue: first } : undefined;
}

/** The option with which a command only asks or watches. */
function idleOption(words: string[]): string | undefined {
  const program = familyOf(words[0]);
  const own = list.OWN_IDLE_OPTIONS.find(([name]) => name.test(program))?.[1];
  // `--watch false` and `--version 1.2` are settings of a job.
  return words.find(
    (word, at) =>
      (list.IDLE_OPTIONS.test(word) && !/^(false|\d.*)$/.test(words[at + 1] ?? "")) ||
      (own?.test(word) && (program !== "command" || at === 1)),
  );
}

/** What the built-in list says of a command, given as its layers. The outermost that it knows decides. */
export function judge(layers: string[][]): Verdict | undefined {
  const option = layers.map(idleOption).find((word) => word !== undefined);
  const verdict = layers.map(ofProgram).find((each) => each !== undefined);
  return option === undefined || verdict?.isHeavy === false ? verdict : { isHeavy: false, cue: option };
}

export const usesDaemon = (layers: string[][]): boolean =>
  layers.some(([file, first]) => list.DAEMON_CLIENTS.test(`${familyOf(file)} ${first}`));
