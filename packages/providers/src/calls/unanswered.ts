import { TurngateError } from "@turngate/contracts";

const RESETS = ["ECONNRESET", "EPIPE", "closed", "UND_ERR_SOCKET"];
const CERTIFICATE = /CERT|CRL|^UNABLE_TO_|^INVALID_(CA|PURPOSE)$|^PATH_LENGTH_EXCEEDED$|^HOSTNAME_MISMATCH$/;
const UNKNOWN_ROOT = /SELF_SIGNED|^UNABLE_TO_|UNTRUSTED/;
const HANDSHAKE = /^EPROTO$|^ERR_SSL_(WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG|UNSUPPORTED_PROTOCOL)$/;

export const isReset = (code: string): boolean => RESETS.includes(code);

interface Attempt {
  provider: string;
  proxy: URL | undefined;
  code: string;
  /** Whether the whole call had left. */
  wasSent: boolean;
  isRepeat: boolean;
}

/** The message for a failure that another try would not fix, or might pay for again. */
function finalMessage({ provider, proxy, code, wasSent, isRepeat }: Attempt): string | undefined {
  const peer = `the upstream of ${provider}${proxy ? `, or the proxy at ${proxy.host},` : ""}`;
  if (CERTIFICATE.test(code)) {
    const advice = UNKNOWN_ROOT.test(code)
      ? "add its root to the system's certificates, or name it in NODE_EXTRA_CA_CERTS, and restart the server"
      : "check the certificates' names and dates, and the address in the settings";
    return `The connection to ${peer} failed over a certificate (${code}): ${advice}`;
  }
  if (HANDSHAKE.test(code))
    return `TLS with ${peer} failed (${code}): check whether its address should be http or https`;
  if (!wasSent || !isRepeat) return undefined;
  return `The connection to ${peer} dropped twice (${code}) after the call was sent. It may have been billed, so it is not sent again`;
}

/** A call to which no reply began. */
export class Unanswered extends TurngateError {
  /** A connection that had been made was dropped. */
  readonly isReset: boolean;
  readonly wasSent: boolean;
  /** The caller's SDK should not send it again. */
  readonly isFinal: boolean;

  constructor(attempt: Attempt) {
    const { provider, proxy, code } = attempt;
    const final = finalMessage(attempt);
    const advice = `check ${proxy ? `the proxy at ${proxy.host}` : "that it runs"}, and its address in the settings`;
    super("unreachable", final ?? `The upstream of ${provider} did not answer (${code}): ${advice}`, { cause: code });
    this.isReset = isReset(code);
    this.wasSent = attempt.wasSent;
    this.isFinal = final !== undefined;
  }
}
