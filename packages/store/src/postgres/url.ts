import { TurngateError } from "@turngate/contracts";

/** Parameters that are obeyed with any value. `tls.ts` reads those of TLS, and the driver most of the rest. */
const OBEYED = [
  "host",
  "port",
  "dbname",
  "user",
  "password",
  "application_name",
  "options",
  "connect_timeout",
  "sslmode",
  "sslrootcert",
  "sslcert",
  "sslkey",
  "sslpassword",
];
/** Parameters of which the driver can honour only the value that asks for nothing, each with libpq's variable. */
const ONLY: Record<string, [value: string | undefined, variable: string]> = {
  channel_binding: ["disable", "PGCHANNELBINDING"],
  gssencmode: ["disable", "PGGSSENCMODE"],
  sslnegotiation: ["postgres", "PGSSLNEGOTIATION"],
  target_session_attrs: ["any", "PGTARGETSESSIONATTRS"],
  require_auth: [undefined, "PGREQUIREAUTH"],
  requiressl: ["0", "PGREQUIRESSL"],
  sslcrl: [undefined, "PGSSLCRL"],
  sslcrldir: [undefined, "PGSSLCRLDIR"],
  ssl_min_protocol_version: ["TLSv1.2", "PGSSLMINPROTOCOLVERSION"],
  hostaddr: [undefined, "PGHOSTADDR"],
  service: [undefined, "PGSERVICE"],
};
/** What `ssl`, the driver's own shorthand, stands for. */
const MODE_OF_SSL = new Map([
  ["true", "verify-full"],
  ["1", "verify-full"],
  ["false", "disable"],
  ["0", "disable"],
  ["no-verify", "no-verify"],
]);
/** A session sets these itself, since a takeover depends on them. */
const OWN_SETTINGS = /(idle[-_](in[-_]transaction[-_])?session|tcp[-_]user|statement)[-_]timeout/i;
const DEFAULT_CONNECT_TIMEOUT_S = 5;

export interface StoreUrl {
  /** Each parameter is there once, and has a value. */
  url: URL;
  /** Where it leads, without the user, the password or the query. */
  place: string;
  host: string;
  connectTimeoutMs: number;
}

export const invalidStore = (problem: string): TurngateError =>
  new TurngateError("invalid_request", `store: ${problem}`, { field: "store" });

function parse(text: string): URL {
  // An unencoded `/`, `?` or `#` ends a password early, and its rest would be shown as a database or a parameter.
  if (/^postgres(ql)?:\/\/[^/?#]*([/?][^@#]*)?$/.test(text) && URL.canParse(text)) return new URL(text);
  throw invalidStore(
    "must be a URL such as postgres://user:password@host/database, with any special character percent-encoded",
  );
}

function checkParameters(given: ReadonlyMap<string, string>): void {
  for (const [name, [only, variable]] of Object.entries(ONLY)) {
    const value = given.get(name) ?? (process.env[variable] || only);
    if (value === only) continue;
    const instead = name === "channel_binding" ? " and use sslmode=verify-full to be sure of the server" : "";
    const what = `${given.has(name) ? name : variable} is not supported${only ? `, except as ${only}` : ""}`;
    throw invalidStore(`${what}: remove it${instead}`);
  }
  const unknown = [...given.keys()].find((name) => !OBEYED.includes(name) && !Object.hasOwn(ONLY, name));
  if (unknown !== undefined) {
    // After an unencoded `&`, the rest of a password looks like a name.
    const mayBeSecret = given.has("password") || given.has("sslpassword");
    const what = mayBeSecret ? "a parameter" : `the parameter ${JSON.stringify(unknown)}`;
    throw invalidStore(`${what} is not supported: use only ${OBEYED.join(", ")}`);
  }
  const ownSetting = OWN_SETTINGS.exec(given.get("options") ?? "")?.[0];
  if (ownSetting !== undefined) throw invalidStore(`options may not set ${ownSetting}, which turngate sets itself`);
  for (const name of ["port", "connect_timeout"]) {
    if (!/^[1-9]\d{0,4}$/.test(given.get(name) ?? "1")) throw invalidStore(`${name} must be a whole number above 0`);
  }
}

/** Refuses whatever would not be obeyed. No message quotes anything that may be part of a password. */
export function readStoreUrl(text: string): StoreUrl {
  const url = parse(text);
  const given = new Map(url.searchParams);
  for (const [name, value] of given) {
    if (value === "" && (OBEYED.includes(name) || Object.hasOwn(ONLY, name))) given.delete(name);
  }
  if (given.has("ssl")) {
    const mode = MODE_OF_SSL.get(given.get("ssl") ?? "");
    if (mode === undefined || (given.get("sslmode") ?? mode) !== mode) {
      throw invalidStore("ssl must be true or false, and agree with sslmode: give sslmode alone");
    }
    given.set("sslmode", mode).delete("ssl");
  }
  checkParameters(given);

  const database = given.get("dbname");
  if (database !== undefined) url.pathname = `/${encodeURI(database)}`;
  url.search = new URLSearchParams([...given]).toString();
  const inAuthority = decodeURIComponent(url.hostname).replace(/^\[|\]$/g, "");
  const host = given.get("host") ?? (inAuthority || process.env.PGHOST || "localhost");
  if (host.includes(",")) throw invalidStore("host must name one server");
  const port = given.get("port") ?? url.port;
  return {
    url,
    place: `PostgreSQL at ${host.includes(":") ? `[${host}]` : host}${port && `:${port}`}${url.pathname}`,
    host,
    connectTimeoutMs: 1000 * Number(given.get("connect_timeout") ?? DEFAULT_CONNECT_TIMEOUT_S),
  };
}
