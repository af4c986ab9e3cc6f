import { constants } from "node:os";
import { writeAside } from "./output.ts";

/** The alternate screen, with no cursor and no wrapping. */
const ENTER = "\x1b[?1049h\x1b[?25l\x1b[?7l";
const LEAVE = "\x1b[?7h\x1b[?25h\x1b[?1049l";
const CTRL_C = "\x03";
const CTRL_Z = "\x1a";

export interface Size {
  columns: number;
  rows: number;
}

export interface Screen {
  draw(): void;
  /** Gives the terminal back as it was. */
  close(): void;
}

/** Takes over the terminal, and draws again when it is resized or a key is pressed. `q` and Ctrl-C end the process. */
export function openScreen(render: (size: Size) => string[], onKey: (key: string) => void): Screen {
  const { stdin, stdout } = process;
  let isOpen = false;
  function setOpen(wanted: boolean): void {
    if (wanted === isOpen) return;
    isOpen = wanted;
    writeAside(wanted ? ENTER : LEAVE, 1);
    if (stdin.isTTY) stdin.setRawMode(wanted);
  }
  function draw(): void {
    const size = { columns: stdout.columns || 80, rows: stdout.rows || 24 };
    const lines = render(size).slice(0, size.rows);
    const blank = Array.from({ length: size.rows - lines.length }, () => "");
    if (isOpen) stdout.write([...lines, ...blank].map((line, row) => `\x1b[${row + 1}H\x1b[2K${line}`).join(""));
  }
  function press(key: string): void {
    if (key === "q" || key === CTRL_C) process.exit(0);
    if (key !== CTRL_Z || process.platform === "win32") return onKey(key);
    setOpen(false);
    // This returns once the shell has let the job go on.
    process.kill(0, "SIGTSTP");
    setOpen(true);
  }
  setOpen(true);
  process.on("exit", () => setOpen(false));
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const)
    process.on(signal, () => process.exit(128 + constants.signals[signal]));
  stdout.on("resize", draw);
  if (stdin.isTTY) {
    stdin.setEncoding("utf8").on("data", (keys: string) => {
      for (const key of keys) press(key);
      draw();
    });
  }
  return {
    draw,
    close() {
      setOpen(false);
      stdin.pause();
    },
  };
}
