import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { folderOf } from "./install.mjs";
import { assertIsolated, SYSTEM_PATH } from "./isolation.mjs";
import { describeAll } from "./processes.mjs";
import { promptOf, startProvider } from "./providers/server.mjs";
import { Terminal } from "./terminal.mjs";
import { until } from "./until.mjs";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** The user's own permission rules. Each of the three has a heavy command. */
const RULES = { allow: ["npm test", "ls", "git status"], ask: ["npm run build"], deny: ["npm install"] };

const ruleFlagsOf = (agent) => agent.flags?.(RULES) ?? [];

/** The folders that the agents trust. Most scenarios use the first alone. */
export const PROJECTS = ["project", "shop", "blog"];

/** A user's machine: a home folder, a project, some agents, a copy of turngate, and the provider. */
export class Rig {
  terminals = [];

  static async open(dir, cache, agents) {
    assertIsolated();
    return new Rig(dir, cache, agents, await startProvider(join(dir, "calls.jsonl")));
  }

  constructor(dir, cache, agents, provider) {
    Object.assign(this, { dir, cache, agents, provider });
    this.home = join(dir, "home");
    this.project = join(this.home, "project");
    this.dataDir = join(this.home, ".local/state/turngate");
    this.installed = join(dir, "turngate");
    this.cli = [process.execPath, join(this.installed, "dist/cli.cjs")];
    this.env = { PATH: SYSTEM_PATH, HOME: this.home, TMPDIR: join(dir, "tmp"), LANG: "C.UTF-8", SHELL: "/bin/bash" };
    fs.mkdirSync(this.env.TMPDIR, { recursive: true });
    const projects = PROJECTS.map((name) => join(this.home, name));
    for (const folder of projects) execFileSync("git", ["init", "--quiet", folder], { env: this.env });
    // With any plugin, OpenCode starts only once npm has given up on the registry.
    this.write(".npmrc", "offline=true\nfetch-retries=0\nupdate-notifier=false\n");
    for (const agent of agents) {
      Object.assign(this.env, agent.env(provider.url, folderOf(cache, agent)));
      const files = agent.files({ url: provider.url, projects, rules: RULES });
      for (const [path, content] of Object.entries(files)) this.write(path, content);
    }
    for (const name of ["dist", "migrations", "package.json"]) {
      fs.cpSync(join(ROOT, name), join(this.installed, name), { recursive: true });
    }
    fs.symlinkSync(join(ROOT, "node_modules"), join(this.installed, "node_modules"));
  }

  /** Writes text, or else JSON, under the home folder. */
  write(path, content) {
    const file = join(this.home, path);
    fs.mkdirSync(dirname(file), { recursive: true });
    fs.writeFileSync(file, typeof content === "string" ? content : JSON.stringify(content, null, 2));
  }

  /** Empty until the file exists. */
  read(path) {
    return fs.existsSync(join(this.home, path)) ? fs.readFileSync(join(this.home, path), "utf8") : "";
  }

  /** Adds keys to a JSON file under the home folder. */
  merge(path, fields) {
    this.write(path, { ...JSON.parse(this.read(path)), ...fields });
  }

  async #run(program, ...args) {
    const child = spawn(program, args, { cwd: this.project, env: this.env, stdio: ["ignore", "pipe", "pipe"] });
    let output = "";
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (chunk) => {
        output += chunk;
        fs.appendFileSync(join(this.dir, "output.log"), chunk);
      });
    }
    const [code] = await once(child, "close");
    return { code, output };
  }

  async turngate(...args) {
    const { code, output } = await this.#run(...this.cli, ...args);
    if (code !== 0) throw new Error(`turngate ${args.join(" ")} ended with ${code}: ${output}`);
    return output;
  }

  /** Pacing is turned off again, so that the load of the machine that runs the trial decides nothing. */
  async setUp(settings, ...flags) {
    await this.turngate("setup", ...this.agents.map(({ name }) => name), ...flags);
    if (!fs.existsSync(join(this.dataDir, "server.json"))) await this.turngate("serve", "--detach");
    const calm = { paceByHostLoad: false, cpu: { forecast: false } };
    await this.api("PATCH", "/v1/settings", { ...calm, ...settings });
  }

  /** Routes the agent's calls, one at a time. Resolves with its provider's name. */
  async setUpGateway(settings) {
    const [agent] = this.agents;
    if (agent.greeting?.isDue) {
      // An agent is routed only once its hooks are trusted, which opening a terminal does.
      await this.setUp(settings);
      await this.terminal(agent, { flags: agent.noDaemon });
    }
    await this.setUp(settings, "--gateway");
    const [provider] = Object.keys((await this.api("GET", "/v1/settings")).providers);
    await this.api("PATCH", "/v1/settings", { providers: { [provider]: { maxConcurrent: 1 } } });
    return provider;
  }

  get server() {
    return JSON.parse(fs.readFileSync(join(this.dataDir, "server.json"), "utf8"));
  }

  async api(method, path, body) {
    const token = fs.readFileSync(join(this.dataDir, "operator.token"), "utf8").trim();
    const headers = { authorization: `Bearer ${token}` };
    const reply = await fetch(this.server.url + path, { method, headers, body: body && JSON.stringify(body) });
    if (!reply.ok) throw new Error(`${method} ${path}: ${await reply.text()}`);
    return reply.json();
  }

  /** Oldest first. */
  async turns(query) {
    return (await this.api("GET", `/v1/turns?${new URLSearchParams({ kind: "turn", ...query })}`)).turns;
  }

  /** Resolves with the turns that match, once there are just so many. */
  count(count, query) {
    return until(`${count} turns with ${new URLSearchParams(query)}`, async () => {
      const turns = await this.turns(query);
      return turns.length === count && turns;
    });
  }

  /** Takes a slot, as other work would. Resolves with the way to give it back. */
  async occupy(fields) {
    const { id } = await this.api("POST", "/v1/turns", { leaseMs: 3_600_000, ...fields });
    return () => this.api("POST", `/v1/turns/${id}/finish`, { outcome: "completed" });
  }

  /** Resolves with the provider's record of a call, once it has come. */
  called(name, step = 0) {
    return until(`call ${step + 1} of "${name}"`, () => this.provider.call(name, step));
  }

  programOf(agent) {
    return join(folderOf(this.cache, agent), "node_modules/.bin", agent.name);
  }

  /** What `turngate top` shows. */
  async sessions() {
    return (await this.api("GET", "/v1/status?fresh=true")).hosts[0].sessions;
  }

  headless(agent, name, flags = []) {
    return this.#run(this.programOf(agent), ...agent.headless(promptOf(name)), ...ruleFlagsOf(agent), ...flags);
  }

  terminal(agent, { before = [], flags = [] } = {}) {
    const place = { socket: join(this.dir, "tmux"), cwd: this.project, env: this.env };
    const terminal = new Terminal(agent, `${agent.name}-${this.terminals.length + 1}`, place);
    this.terminals.push(terminal);
    const rules = ruleFlagsOf(agent).map((flag) => `'${flag}'`);
    return terminal.open([...before, this.programOf(agent), ...rules, ...flags].join(" "));
  }

  /** Saves the screens, the processes and the turns, for whoever looks into a failure. */
  async record() {
    const save = async (name, read) => fs.writeFileSync(join(this.dir, name), await read());
    await Promise.allSettled([
      ...this.terminals.map((terminal) => save(`${terminal.name}.txt`, () => terminal.screen())),
      save("processes.txt", describeAll),
      save("sessions.json", async () => JSON.stringify(await this.sessions(), null, 2)),
      save("turns.json", async () => JSON.stringify(await this.api("GET", "/v1/turns"), null, 2)),
    ]);
  }
}
