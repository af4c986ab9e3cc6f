import { readdirSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import * as tls from "node:tls";

/** Where Debian, Red Hat, SUSE and Alpine keep the roots that the system trusts. */
const SYSTEM_BUNDLES = [
  "/etc/ssl/certs/ca-certificates.crt",
  "/etc/pki/tls/certs/ca-bundle.crt",
  "/etc/ssl/ca-bundle.pem",
  "/etc/ssl/cert.pem",
];
const FILE_VARIABLES = ["NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE"];
const CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;

/** As in Node and OpenSSL, a place that cannot be read adds nothing. A call that needed it names the certificate. */
function orNone(read: () => string[] | null): string[] {
  try {
    return read() ?? [];
  } catch {
    return [];
  }
}

/** The files and folders of roots that the variables name. */
export function rootPaths(env: NodeJS.ProcessEnv): string[] {
  return [...FILE_VARIABLES.map((name) => env[name]), ...(env.SSL_CERT_DIR?.split(delimiter) ?? [])].filter(
    (path): path is string => Boolean(path),
  );
}

/** Trusts Node's roots, the system's, and those at `paths`. Node reads the stores of macOS and Windows from 22.15 on. */
export function trusting(paths: readonly string[]): tls.SecureContext {
  const stored = (tls as { getCACertificates?(type: "system"): string[] }).getCACertificates?.("system") ?? [];
  const inFolders = paths.flatMap((path) => orNone(() => readdirSync(path).map((name) => join(path, name))));
  const inFiles = [...SYSTEM_BUNDLES, ...paths, ...inFolders].flatMap((path) =>
    orNone(() => readFileSync(path, "utf8").match(CERTIFICATE)),
  );
  return tls.createSecureContext({ ca: [...new Set([...tls.rootCertificates, ...stored, ...inFiles])] });
}
