import { BlockList, isIP } from "node:net";
import { TurngateError } from "@turngate/contracts";

const THIS_MACHINE = "localhost 127.0.0.0/8 0.0.0.0 ::1 ::";

const familyOf = (address: string): "ipv4" | "ipv6" => (isIP(address) === 4 ? "ipv4" : "ipv6");
const bareHost = (host: string): string => host.replace(/^\[|\]$|\.$/g, "");

function isInRange(host: string, range: string): boolean {
  const [address = "", bits] = range.split("/");
  const most = isIP(address) === 4 ? 32 : 128;
  if (!isIP(address) || (bits !== undefined && !(/^\d+$/.test(bits) && Number(bits) <= most))) return false;
  const list = new BlockList();
  list.addSubnet(address, Number(bits ?? most), familyOf(address));
  return list.check(host, familyOf(host));
}

/** An entry of `NO_PROXY` is `*`, a domain, an address or a range of addresses, with or without a port. */
function isCovered(upstream: URL, entry: string): boolean {
  const [, name = entry, port] = /^(\[.*\]|[^:]*):(\d+)$/.exec(entry) ?? [];
  if (port !== undefined && port !== (upstream.port || (upstream.protocol === "https:" ? "443" : "80"))) return false;
  if (name === "*") return true;
  const host = bareHost(upstream.hostname);
  return isIP(host) ? isInRange(host, bareHost(name)) : `.${host}`.endsWith(`.${bareHost(name).replace(/^\*?\./, "")}`);
}

/** The proxy that the environment names for an upstream. One on this machine never has any. */
export function proxyFor(upstream: URL, env: NodeJS.ProcessEnv): URL | undefined {
  const read = (name: string): string => env[name.toLowerCase()]?.trim() || env[name]?.trim() || "";
  const name = [upstream.protocol === "https:" ? "HTTPS_PROXY" : "HTTP_PROXY", "ALL_PROXY"].find(read);
  if (name === undefined) return undefined;
  const exempt = `${THIS_MACHINE} ${read("NO_PROXY")}`.toLowerCase().match(/[^\s,]+/g) ?? [];
  if (exempt.some((entry) => isCovered(upstream, entry))) return undefined;
  const address = read(name).includes("://") ? read(name) : `http://${read(name)}`;
  if (/^https?:/i.test(address) && URL.canParse(address)) return new URL(address);
  // The value may hold a password, so it is not shown.
  const message = `${name} is not an http or https URL: fix it, or list ${upstream.hostname} in NO_PROXY`;
  throw new TurngateError("unreachable", message);
}
