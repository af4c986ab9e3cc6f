import { defineCommand } from "../arguments.ts";
import { openInBrowser } from "../browser.ts";
import { CONNECTION_FLAGS } from "../connection.ts";
import { post } from "../post.ts";
import { print } from "../terminal/output.ts";

async function requestLink(dataDir: string | undefined): Promise<string> {
  const { url, answer } = await post(dataDir, "/v1/sign-in-links", {}, "url");
  const fragment = /#code=[\w-]+$/.exec(answer)?.[0];
  // Only the code is taken: behind a proxy the server knows neither its scheme nor its path.
  if (fragment !== undefined) return `${url}/${fragment}`;
  throw new Error(`${url} answered with no link: check that it is a turngate server.`);
}

export const command = defineCommand(
  {
    name: "open",
    usage: ["[OPTIONS]"],
    description: `Opens the dashboard in your browser, signed in as the operator.
The link works once, within five minutes, and does not hold the token.`,
    flags: { ...CONNECTION_FLAGS, print: { help: "Only print the link" } },
    operands: "none",
  },
  async (flags) => {
    const link = await requestLink(flags["data-dir"]);
    print(link);
    if (!flags.print) await openInBrowser(link);
    return 0;
  },
);
