import { AGENTS } from "@turngate/agents";

type Env = NodeJS.ProcessEnv;

/** What belongs to the turn or the client that happens to start the server. */
const OF_THE_STARTER =
  /^(TURNGATE_(TURN_ID|GATEWAY_URL|URL|TOKEN)|TRACE(PARENT|STATE)|OLLAMA_HOST|(ANTHROPIC|OPENAI|GOOGLE_GEMINI)_BASE_URL)$/;

const NEEDED = [
  // The user and the system.
  /^(PATH|HOME|USER|LOGNAME|TMPDIR|TZ|LANG|LC_[A-Z]+|XDG_[A-Z]+_(HOME|DIR)|(LD|DYLD)_LIBRARY_PATH)$/,
  /^(SYSTEMROOT|SYSTEMDRIVE|WINDIR|COMSPEC|PATHEXT|USERPROFILE|USERNAME|(LOCAL)?APPDATA|TE?MP)$/i,
  // The way to the providers.
  /^(https?|all|no)_proxy$/i,
  /^(NODE_EXTRA_CA_CERTS|NODE_USE_SYSTEM_CA|SSL_CERT_(FILE|DIR)|REQUESTS_CA_BUNDLE)$/,
  // Where the agents' files are, for the dashboard's checkup, and the roots that they trust.
  new RegExp(`^(${AGENTS.flatMap(({ environment }) => environment.needed).join("|")})$`),
];
const NEEDED_IN_A_FLEET = /^(TURNGATE_STORE|PG[A-Z_]+)$/;

const only = (env: Env, isKept: (name: string) => boolean): Env =>
  Object.fromEntries(Object.entries(env).filter(([name]) => isKept(name)));

/** For `serve --detach`, whose user may have set any variable for the server's sake. */
export const envAsAsked = (env: Env): Env =>
  only(env, (name) => !OF_THE_STARTER.test(name) && !AGENTS.some(({ environment }) => environment.own.test(name)));

/** For a server that turngate starts by itself. Its starter's keys, collector and Node options are not meant for it. */
export function neededEnv(env: Env): Env {
  const patterns = env.TURNGATE_STORE ? [...NEEDED, NEEDED_IN_A_FLEET] : NEEDED;
  return only(env, (name) => patterns.some((pattern) => pattern.test(name)));
}
