import { basename } from "node:path";

/** How a program's own arguments are written, up to the command or subcommand that it runs. */
export interface Syntax {
  /** Its options. One that ends in `=` takes a value. */
  options?: string;
  /** How many words stand before the command, as the duration does for `timeout`. */
  operands?: number;
  /** The command follows one of these words. */
  after?: string;
  /** It changes what the command is or where it runs, so profiles name it rather than the command. */
  isNamed?: boolean;
}

const UV = `--no-sync --frozen --locked --isolated --no-project --active --dev --no-dev --all-extras --all-groups
  --all-packages -m --extra= --group= --python= -p= --project= --env-file= --from=`;
const CONTAINER = `-e= -v= -w= -p= -f= --env= --env-file= --volume= --workdir= --user= --name= --network= --platform=
  --mount= --entrypoint= --memory= --cpus= --file= --profile=`;

/** Programs that run another, by their name and the subcommands that do so. */
const LAUNCHERS = new Map<string, Syntax>(
  Object.entries<Syntax>({
    "env, cross-env, nohup, command, chronic, unbuffer, fakeroot, xcrun, dbus-run-session": {},
    "nice, exec": { options: "-n= --adjustment= -a=" },
    ionice: { options: "-c= -n= -t --class= --classdata=" },
    time: { options: "-p -l -f= -o= --format=" },
    "timeout, gtimeout": { options: "-s= -k= --kill-after= --foreground --preserve-status", operands: 1 },
    "taskset, chrt, flock": { options: "-c -b -n -x -w= --cpu-list --idle", operands: 1 },
    setsid: { options: "-f -w" },
    stdbuf: { options: "-o= -e= -i= -oL -eL -o0 -e0" },
    "sudo, doas": { options: "-E -H -n -g=" },
    caffeinate: { options: "-d -m -u -t=" },
    xargs: { options: "-0 -r -t -n= -P= -I= -I{} -L= -d=" },
    "xvfb-run": { options: "-a -d --auto-servernum -s= -n= --server-args=" },
    "npx, pnpx, bunx, npm exec, npm x, pnpm exec, pnpm dlx, yarn exec, yarn dlx, bun x": {
      options: "--no-install --no --bun -p=",
    },
    "uvx, uv run, uv tool run": { options: UV },
    "bundle exec, composer exec, poetry run, pipenv run, pdm run, pipx run, rye run, devbox run": {},
    "conda run, mamba run, micromamba run": { options: "-n= -p= --name= --no-capture-output" },
    "direnv exec, rustup run, nvm exec": { operands: 1 },
    "asdf exec, rbenv exec, pyenv exec, opam exec, volta run, fnm exec": {},
    "mise exec, mise x, dotenv, dotenvx run, doppler run, op run": { after: "--" },
    "nix develop, nix shell": { after: "-c --command" },
    "corepack, c8, nyc, coverage run, hatch run, pixi run, stack exec, go tool, fvm, sail": { isNamed: true },
    "npm, pnpm, yarn, bun, node, python, pypy, ruby, php, sh, bash, dash, zsh": {
      options: "-m -u -x -e -c= -r -w",
      isNamed: true,
    },
    "yarn workspace": { operands: 1, isNamed: true },
    "docker run, docker exec, podman run, podman exec, docker compose run, docker compose exec, docker-compose run, docker-compose exec":
      { options: CONTAINER, operands: 1, isNamed: true },
  }).flatMap(([names, syntax]) => names.split(", ").map((name) => [name, syntax] as const)),
);

/** An assignment, an amount, or an option that takes no value after it in any program. */
const COMPLETE = /^([\w-]+=.*|[\d.]+[smhd]?|--|-[a-z]?\d+|-[iqsyv]|--(silent|quiet|yes|verbose|offline)|\+\w+)$/s;
const TAKES_VALUE = /^(-[uCF]|--(unset|chdir|cwd|dir|directory|prefix|filter|workspace|package|with|signal))$/;
const MAX_LAYERS = 12;

/** A program's name, less its folder, its package's version and its extension on Windows. */
export const programOf = (file = ""): string => basename(file).replace(/(?<=.)(@.*|\.exe|\.cmd)$/s, "");

/** The same for every version, such as "python" for `python3.12`. */
export const familyOf = (file = ""): string => programOf(file).replace(/^(python|pypy|pip|php|ruby)[\d.]+$/, "$1");

export interface Starts {
  /** Where the command may begin. After an unknown option, there is no telling a command from that option's value. */
  places: number[];
  /** Where the first unknown option is. */
  unknownAt?: number;
}

/** Where in `words` a command or subcommand begins, past the options that start at `from`. */
export function startsIn(words: string[], from: number, { options = "", operands = 0, after }: Syntax = {}): Starts {
  if (after !== undefined) {
    const at = words.findIndex((word, index) => index >= from && after.split(" ").includes(word));
    return { places: at === -1 ? [] : [at + 1] };
  }
  const known = options.split(/\s+/);
  const starts: Starts = { places: [] };
  for (let at = from, left = operands, mayBeValue = false; at < words.length; at++) {
    const word = words[at] as string;
    const isOption = word.startsWith("-");
    const followsUnknown: boolean = mayBeValue;
    mayBeValue = false;
    if (!isOption && left > 0) left--;
    else if (isOption && known.includes(word)) continue;
    else if (known.includes(`${word}=`) || TAKES_VALUE.test(word)) at++;
    else if (COMPLETE.test(word)) continue;
    else if (isOption) {
      starts.unknownAt ??= at;
      mayBeValue = true;
    } else {
      starts.places.push(at);
      if (!followsUnknown) break;
    }
  }
  return starts;
}

/** Where the command that `words` launches begins, if their program is a launcher. */
export function launchIn(words: string[]): (Starts & Pick<Syntax, "isNamed">) | undefined {
  let name = familyOf(words[0]);
  let [syntax, from] = [LAUNCHERS.get(name), 1];
  for (let depth = 0, at = 0; depth < 2; depth++) {
    at = startsIn(words, at + 1, { options: "-f= -p= --file= --profile= --env-file=" }).places[0] ?? words.length;
    name += ` ${words[at]}`;
    if (LAUNCHERS.has(name)) [syntax, from] = [LAUNCHERS.get(name), at + 1];
  }
  return syntax && { ...startsIn(words, from, syntax), isNamed: syntax.isNamed };
}

/** A command, and then each that it may launch: `nice uv run pytest`, `uv run pytest`, `pytest`. */
export function layersOf(words: string[]): string[][] {
  const starts = new Set([0]);
  for (const start of starts)
    for (const at of launchIn(words.slice(start))?.places ?? []) if (starts.size < MAX_LAYERS) starts.add(start + at);
  return [...starts].map((start) => words.slice(start));
}
