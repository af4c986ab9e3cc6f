/**
 * Raised when turngate's own clients come to need something that an earlier server lacks. The API only grows, so a
 * server of a later version serves them too. Releases before 0.3 state no version.
 */
export const API_VERSION = 3;
/** The header in which every reply of the API states it. */
export const API_VERSION_HEADER = "turngate-api-version";

/** Whether a host name or an address, with or without IPv6's brackets, never leaves the machine. */
export function isLoopback(host: string): boolean {
  return /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i.test(host);
}

/** Whether a request to this URL could be read on a network. */
export function travelsInClear(url: string): boolean {
  const { protocol, hostname } = new URL(url);
  return protocol === "http:" && !isLoopback(hostname);
}
