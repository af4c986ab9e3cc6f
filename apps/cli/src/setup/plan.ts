import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve, sep } from "node:path";
import { type Agent, valueAt } from "@turngate/agents";
import { Draft } from "./draft.ts";
import type { Path } from "./formats/format.ts";
import { folderOnPath, isOurCommand, launcherWord, shellCommand } from "./launcher.ts";
import type { Undos } from "./undo.ts";

const listAt = (draft: Draft, ...path: Path): unknown[] => {
  const value = draft.read(...path);
  return Array.isArray(value) ? value : [];
};

/** Where turngate's hooks are, last first, so that removing one moves none of the rest. */
function ourHandlers(draft: Draft): Path[] {
  return Object.keys(draft.read("hooks") ?? {})
    .flatMap((event) => listAt(draft, "hooks", event).map((_, group) => ["hooks", event, group, "hooks"]))
    .flatMap((path) =>
      listAt(draft, ...path).flatMap((handler, index) =>
        isOurCommand(valueAt(handler, "command")) ? [[...path, index]] : [],
      ),
    )
    .reverse();
}

/** The user may have put a hook of their own in the same group. */
function removeHandler(draft: Draft, path: Path): void {
  draft.remove(listAt(draft, ...path.slice(0, -1)).length > 1 ? path : path.slice(0, -2));
}

/** The changes to one agent's files. Making it writes nothing. */
export class Plan {
  readonly agent: Agent;
  readonly folder: string;
  /** What the user should know or do. */
  readonly notes: string[] = [];
  /** What the user is told before anything is changed. */
  readonly warnings: string[] = [];
  readonly #dataDir: string;
  readonly #undos: Undos;
  readonly #drafts = new Map<string, Draft>();

  constructor(agent: Agent, dataDir: string, undos: Undos) {
    this.agent = agent;
    this.folder = resolve(agent.config.folder(process.env, homedir()));
    this.#dataDir = dataDir;
    this.#undos = undos;
  }

  get isInstalled(): boolean {
    return existsSync(this.folder) || folderOnPath(this.agent.name) !== undefined;
  }

  get isWired(): boolean {
    const draft = this.draft(this.agent.config.hooksFile);
    return "handler" in this.agent.config.wiring ? ourHandlers(draft).length > 0 : isOurCommand(draft.before);
  }

  get changed(): Draft[] {
    return [...this.#drafts.values()].filter((draft) => draft.after !== draft.before);
  }

  /** The files that an earlier set-up changed. */
  get recorded(): string[] {
    return Object.keys(this.#undos).filter(
      (path) => this.#undos[path]?.agent === this.agent.name && path.startsWith(join(this.folder, sep)),
    );
  }

  draft(file: string): Draft {
    const path = resolve(this.folder, file);
    const draft = this.#drafts.get(path) ?? new Draft(path, this.agent.name, this.#undos[path]);
    this.#drafts.set(path, draft);
    return draft;
  }

  readonly read = (file: string): unknown =>
    this.draft(file).before === undefined ? undefined : this.draft(file).read();

  wireHooks(): void {
    const { name, config, running } = this.agent;
    const draft = this.draft(config.hooksFile);
    if ("plugin" in config.wiring) {
      const command = `exec /bin/sh ${launcherWord(this.#dataDir)} hook ${name}`;
      draft.replace("the plugin", config.wiring.plugin(["/bin/sh", "-c", command]));
      return;
    }
    if ("ownFile" in config.wiring) {
      draft.replace("the hooks", config.wiring.ownFile(shellCommand(this.#dataDir, `hook ${name}`)));
      return;
    }
    // Hooks that are still wanted keep their places, by which an agent may remember its trust.
    const unclaimed = new Set(running.hooks);
    for (const path of ourHandlers(draft)) {
      const matcher = draft.read(...path.slice(0, -2), "matcher") || undefined;
      const hook = [...unclaimed].find((each) => each.event === path[1] && each.matcher === matcher);
      if (hook === undefined) {
        removeHandler(draft, path);
      } else {
        unclaimed.delete(hook);
        draft.put(path, config.wiring.handler(hook, shellCommand(this.#dataDir, `hook ${name}`)));
      }
    }
    for (const hook of unclaimed) {
      const handler = config.wiring.handler(hook, shellCommand(this.#dataDir, `hook ${name}`));
      const group = { ...(hook.matcher && { matcher: hook.matcher }), hooks: [handler] };
      draft.put(["hooks", hook.event, listAt(draft, "hooks", hook.event).length], group);
    }
  }

  wireStatusLine(): void {
    const line = this.agent.config.statusLine?.(shellCommand(this.#dataDir, "status --line"));
    if (line === undefined) return;
    const draft = this.draft(line.file);
    const current = draft.read(...line.path);
    if (current === undefined || isOurCommand(valueAt(current, "command"))) draft.put(line.path, line.value);
    else this.notes.push('Your status line is kept. To show a wait there, pipe its input to "turngate status --line".');
  }

  /** Why the agent would not run the hook of a prompt, if it would not. */
  get hooksObstacle(): string | undefined {
    const { hooksFile, obstacle, trusts, nextStep } = this.agent.config;
    const fix = obstacle?.(this.read);
    if (fix || trusts === undefined) return fix;
    const prompt = this.agent.running.hooks[0]?.event;
    const [, , group, , handler] = ourHandlers(this.draft(hooksFile)).find((path) => path[1] === prompt) ?? [];
    return trusts(this.read, Number(group), Number(handler)) ? undefined : nextStep;
  }

  /** Why the agent would run no hook when it is started in this folder, if it would run none. */
  obstacleIn(folder: string): string | undefined {
    return this.agent.config.obstacleIn?.(folder, this.read, process.env);
  }

  restoreSettings(): void {
    for (const path of this.recorded) this.draft(path).restoreSettings();
  }

  unwire(): void {
    const { hooksFile, wiring, statusLine } = this.agent.config;
    this.restoreSettings();
    const line = statusLine?.("");
    if (line && isOurCommand(this.draft(line.file).read(...line.path, "command")))
      this.draft(line.file).remove(line.path);
    const draft = this.draft(hooksFile);
    if ("handler" in wiring) for (const path of ourHandlers(draft)) removeHandler(draft, path);
    else draft.replace("plugin" in wiring ? "the plugin" : "the hooks", undefined);
  }
}
