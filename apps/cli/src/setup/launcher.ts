import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, isAbsolute, join, relative, resolve } from "node:path";
import { AGENTS, agentNamed } from "@turngate/agents";
import { usualDataDir } from "@turngate/gate/discovery";
import { shellWord } from "../terminal/text.ts";
import { addressesIn, type Undos } from "./undo.ts";

const NAME = "turngate-launcher.sh";
const HEADING = "# Written by `turngate setup`. Agents run turngate through it.";
const GONE = "turngate is no longer installed, so prompts are not gated. Its hooks do nothing, and may be deleted.";

/** Agents run turngate through this script, so an upgrade changes none of their files and hooks that were trusted stay so. */
export const launcherOf = (dataDir: string): string => join(dataDir, NAME);
export const noticeMarkOf = (dataDir: string): string => join(dataDir, "uninstalled");

export const isOurCommand = (command: unknown): boolean => typeof command === "string" && command.includes(NAME);

/** Where the hooks look for the launcher of the usual data directory, wherever this machine keeps that. */
const usualEntry = (): string => join(homedir(), ".local/state/turngate", NAME);

const entryOf = (dataDir: string): string => (dataDir === resolve(usualDataDir()) ? usualEntry() : launcherOf(dataDir));

/** The launcher as a shell's word. Agents' files are often shared between machines, so it names no home folder. */
export function launcherWord(dataDir: string): string {
  const fromHome = relative(homedir(), entryOf(dataDir));
  return fromHome.startsWith("../") ? shellWord(entryOf(dataDir)) : `"$HOME"/${shellWord(fromHome)}`;
}

/** It succeeds with the script gone, since some agents drop a prompt whose hook fails. `exec` lets signals through. */
const runIfThere = (script: string, words: string): string =>
  `[ -r ${script} ] && exec /bin/sh ${script} ${words}; exit 0`;

export const shellCommand = (dataDir: string, words: string): string => runIfThere(launcherWord(dataDir), words);

/** The scripts to write, by path: the launcher, and one that leads to it if the hooks look in another place. */
export function launcherFiles(dataDir: string, undos: Undos): Map<string, string> {
  const launcher = launcherOf(dataDir);
  const forwarder = `${HEADING}\n${runIfThere(shellWord(launcher), '"$@"')}\n`;
  return new Map([[entryOf(dataDir), forwarder]]).set(launcher, launcherText(dataDir, undos));
}

/** Why no agent on this system can run the launcher, if none can. */
export function whyNoHooks(): string | undefined {
  if (process.platform !== "win32") return undefined;
  return `turngate's hooks need /bin/sh, which Windows does not have. Run turngate and the agent in WSL, or start the agent with "turngate run".`;
}

export function folderOnPath(program: string): string | undefined {
  return process.env.PATH?.split(delimiter).find((folder) => isAbsolute(folder) && existsSync(join(folder, program)));
}

/** With turngate gone, whatever takes its port would get the prompt and the key of an agent that is still routed. */
function refusals(undos: Undos): string[] {
  return Object.entries(undos).flatMap(([file, undo]) => {
    const running = agentNamed(undo.agent)?.running;
    const [routed] = addressesIn(undo);
    if (running === undefined || routed === undefined) return [];
    const [hook] = running.hooks;
    const prompt = hook ? `"hook_event_name":"${hook.event}"` : '{"type":"prompt"';
    const reason = `turngate is no longer installed, but ${file} still sends calls to its gateway. Undo ${routed.path.join(".")} there, or install turngate and run "turngate setup --remove". Then restart the agent.`;
    const refusal = shellWord(JSON.stringify(running.refusal(reason, "prompt")));
    return `case "$2 $event" in ${undo.agent}*${shellWord(prompt)}*)
  holds /gateway/ 2>/dev/null <${shellWord(file)} && printf '%s\\n' ${refusal} && exit 0 ;;
esac`;
  });
}

/** Tries this very install first, since SQLite's binary fits one Node. Then it looks where an upgrade would be. */
function launcherText(dataDir: string, undos: Undos): string {
  const [node, cli] = [process.execPath, process.argv[1] as string].map(shellWord);
  const folders = new Set([folderOnPath("turngate"), folderOnPath("node"), dirname(process.execPath)]);
  const mark = shellWord(noticeMarkOf(dataDir));
  const notices = AGENTS.map(
    ({ name, running }) => `  ${name}) echo ${shellWord(JSON.stringify(running.notice(GONE)))} ;;`,
  );
  return `${HEADING}
[ -n "$TURNGATE_DATA_DIR" ] || export TURNGATE_DATA_DIR=${shellWord(dataDir)}
[ -x ${node} ] && [ -f ${cli} ] && exec ${node} ${cli} "$@"

PATH="\${PATH:+$PATH:}"${shellWord([...folders].filter(Boolean).join(":"))}
export PATH
if command -v node >/dev/null; then
  command -v turngate >/dev/null && exec turngate "$@"
  [ -f ${cli} ] && exec node ${cli} "$@"
fi

[ "$1" = hook ] || exit 0
holds() {
  while IFS= read -r line || [ -n "$line" ]; do case "$line" in *"$1"*) return 0 ;; esac; done
  return 1
}
event=$(while IFS= read -r line || [ -n "$line" ]; do printf %s "$line"; done)
${refusals(undos).join("\n")}
[ ! -e ${mark} ] && true 2>/dev/null >${mark} || exit 0
case "$2" in
${notices.join("\n")}
esac
`;
}
