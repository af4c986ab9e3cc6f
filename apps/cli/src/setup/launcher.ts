import { existsSync } from "node:fs";
import { delimiter, dirname, isAbsolute, join } from "node:path";
import { AGENTS, agentNamed } from "@turngate/agents";
import { shellWord } from "../terminal/text.ts";
import { addressesIn, type Undos } from "./undo.ts";

const NAME = "turngate-launcher.sh";
const GONE = "turngate is no longer installed, so prompts are not gated. Its hooks do nothing, and may be deleted.";

/** Agents run turngate through this script, so an upgrade changes none of their files and Codex's trust holds. */
export const launcherOf = (dataDir: string): string => join(dataDir, NAME);
export const noticeMarkOf = (dataDir: string): string => join(dataDir, "uninstalled");

export const isOurCommand = (command: unknown): boolean => typeof command === "string" && command.includes(NAME);

/** It succeeds with the launcher gone, since some agents drop a prompt whose hook fails. `exec` lets signals through. */
export function shellCommand(dataDir: string, words: string): string {
  const launcher = shellWord(launcherOf(dataDir));
  return `[ -r ${launcher} ] && exec /bin/sh ${launcher} ${words}; exit 0`;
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
export function launcherText(dataDir: string, undos: Undos): string {
  const [node, cli] = [process.execPath, process.argv[1] as string].map(shellWord);
  const folders = new Set([folderOnPath("turngate"), folderOnPath("node"), dirname(process.execPath)]);
  const mark = shellWord(noticeMarkOf(dataDir));
  const notices = AGENTS.map(
    ({ name, running }) => `  ${name}) echo ${shellWord(JSON.stringify(running.notice(GONE)))} ;;`,
  );
  return `# Written by \`turngate setup\`. Agents run turngate through it.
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
