import type { AgentOptions } from "node:https";
import { HttpsProxyAgent } from "https-proxy-agent";

const TUNNEL_TIMEOUT_MS = 30_000;

/** Tunnels through a proxy. The library alone would wait for ever, and pass off the proxy's refusal as the provider's. */
export class Tunnels extends HttpsProxyAgent<string> {
  private readonly opening = new Set<AbortController>();
  private readonly given: AgentOptions;

  constructor(proxy: URL, options: AgentOptions = {}) {
    super(proxy, options);
    this.given = options;
    // The library drops these, and with them the timeout of an unused connection.
    Object.assign(this.options, options);
  }

  override async connect(...[request, options]: Parameters<HttpsProxyAgent<string>["connect"]>) {
    const giveUp = new AbortController();
    const timer = setTimeout(() => giveUp.abort(), TUNNEL_TIMEOUT_MS);
    this.opening.add(giveUp);
    let status = 0;
    request.once("proxyConnect", ({ statusCode }) => {
      status = statusCode;
    });
    try {
      const { timeout: _, ...connecting } = this.given;
      const opener = new HttpsProxyAgent(this.proxy, { ...connecting, keepAlive: true, signal: giveUp.signal });
      const socket = await opener.connect(request, { ...connecting, ...options } as typeof options);
      if (status === 200) return socket;
      throw Object.assign(new Error("The proxy refused"), { code: `status ${status} from the proxy` });
    } finally {
      clearTimeout(timer);
      this.opening.delete(giveUp);
    }
  }

  override destroy(): void {
    for (const giveUp of this.opening) giveUp.abort();
    super.destroy();
  }
}
