import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { ConnectionOptions } from "node:tls";
import { isLoopback, messageOf } from "@turngate/contracts";
import { invalidStore, type StoreUrl } from "./url.ts";

/** One way to connect. `ssl` is `false` for plain text. */
interface Way {
  url: string;
  ssl: ConnectionOptions | false;
}

const MODES = ["disable", "allow", "prefer", "require", "verify-ca", "verify-full"];
/** The driver's own word for encrypting without any check. */
const NO_VERIFY = "no-verify";
const PARAMETERS = ["sslmode", "sslrootcert", "sslcert", "sslkey"];

function read(name: string, path: string | undefined): string | undefined {
  try {
    return path === undefined ? undefined : readFileSync(path, "utf8").replace(/^\uFEFF/, "");
  } catch (error) {
    throw invalidStore(`${name} cannot be read: ${messageOf(error)}`);
  }
}

function authorityOf(path: string | undefined): string | undefined {
  if (path === "system") return undefined;
  const usual = join(homedir(), ".postgresql", "root.crt");
  const file = path ?? (existsSync(usual) ? usual : undefined);
  const text = read("sslrootcert", file);
  if (text?.includes("-----BEGIN ") === false)
    throw invalidStore(`sslrootcert ${file} holds no certificate in PEM form`);
  return text;
}

/**
 * The ways to try in turn. A mode means what it does to libpq, where the driver would take nearly every one for
 * `verify-full`. The default is stricter than libpq's, since the fleet's tokens cross this link.
 */
export function waysToConnect({ url: given, host }: StoreUrl): Way[] {
  const parsed = new URL(given);
  const { searchParams: query } = parsed;
  const [asked, root, cert, key] = PARAMETERS.map(
    (name) => query.get(name) ?? (process.env[`PG${name.toUpperCase()}`] || undefined),
  );
  // A URL that names a certificate and no mode must not fall back to plain text.
  const wantsTls = !isLoopback(host) || root === "system" || PARAMETERS.some((name) => query.has(name));
  const mode = asked ?? (wantsTls ? "verify-full" : "prefer");
  const passphrase = query.get("sslpassword") ?? undefined;
  if (!MODES.includes(mode) && mode !== NO_VERIFY) throw invalidStore(`sslmode must be one of ${MODES.join(", ")}`);
  if (root === "system" && mode !== "verify-full") throw invalidStore("sslrootcert=system needs sslmode=verify-full");

  for (const name of [...PARAMETERS, "sslpassword"]) query.delete(name);
  const url = parsed.href;
  const plain: Way = { url, ssl: false };
  if (mode === "disable" || host.startsWith("/")) return [plain];

  const ca = mode === NO_VERIFY ? undefined : authorityOf(root);
  const ssl: ConnectionOptions = { host, ca, cert: read("sslcert", cert), key: read("sslkey", key), passphrase };
  ssl.rejectUnauthorized = ca !== undefined || mode.startsWith("verify-");
  // Anybody can get a certificate from a public authority, so with none of the user's own the name is always checked.
  if (ca !== undefined && mode !== "verify-full") ssl.checkServerIdentity = (): undefined => undefined;
  if (mode === "allow") return [plain, { url, ssl }];
  return mode === "prefer" ? [{ url, ssl }, plain] : [{ url, ssl }];
}
