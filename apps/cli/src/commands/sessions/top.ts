import type { HostStatus } from "@turngate/contracts";
import { defineCommand } from "../../arguments.ts";
import { CONNECTION_FLAGS, withGate } from "../../connection.ts";
import { parseChoice } from "../../quantities.ts";
import { print } from "../../terminal/output.ts";
import { openScreen } from "../../terminal/screen.ts";
import { fit } from "../../terminal/table.ts";
import { toJson } from "../../terminal/text.ts";
import { watch } from "../../terminal/watch.ts";
import { renderTop } from "../../top/render.ts";
import { ORDERS, type Order } from "../../top/rows.ts";

type Hosts = readonly HostStatus[];

async function follow(read: () => Promise<Hosts>, first: Hosts, firstOrder: Order, hasColor: boolean): Promise<never> {
  let shown: Hosts | string = first;
  let order = firstOrder;
  const screen = openScreen(
    (size) =>
      typeof shown === "string" ? [fit(shown, size.columns), "q quit"] : renderTop(shown, { ...size, order, hasColor }),
    (key) => {
      order = ORDERS.find((each) => each.startsWith(key)) ?? order;
    },
  );
  const show = (next: Hosts | string): void => {
    shown = next;
    screen.draw();
  };
  return watch(read, show, show, first).finally(screen.close);
}

export const command = defineCommand(
  {
    name: "top",
    usage: ["[OPTIONS]"],
    description: `Shows memory and CPU by session: the agent, its helpers, its commands and its leftovers, and what is in no session.
It refreshes every second. Press c to sort by CPU, m to sort by memory, and q to quit.`,
    flags: {
      once: { help: "Print every row once, as it does when the output is not a terminal" },
      sort: { value: "ORDER", help: "memory (the default) or cpu" },
      json: { help: "Print it once, as JSON" },
      ...CONNECTION_FLAGS,
    },
    operands: "none",
  },
  (flags) => {
    const order = parseChoice(flags.sort, "--sort", ORDERS) ?? "memory";
    const { stdout, env } = process;
    const isScreen = stdout.isTTY === true && env.TERM !== "dumb";
    const hasColor = isScreen && !env.NO_COLOR;
    return withGate(flags, async (gate) => {
      const read = async (): Promise<Hosts> => (await gate.status({ fresh: true })).hosts;
      const hosts = await read();
      if (flags.json) {
        const shown = hosts.map(({ name, silent, pressure, memory, sessions, leftovers, unowned }) => {
          return { name, silent, pressure, memory, sessions, leftovers, unowned };
        });
        print(toJson({ hosts: shown }, 2));
        return 0;
      }
      if (isScreen && !flags.once) return follow(read, hosts, order, hasColor);
      print(renderTop(hosts, { columns: stdout.columns || Infinity, order, hasColor }).join("\n"));
      return 0;
    });
  },
);
