// Builds a guest's files: an archive that it unpacks into memory as it boots, and for the lab a disk.
import { execFileSync, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { createRequire } from "node:module";
import { homedir } from "node:os";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const here = dirname(fileURLToPath(import.meta.url));
const project = join(here, "../..");
const PACKAGES = ["qemu-system-x86", "busybox-static", "cpio", "gcc", "libc6-dev", "e2fsprogs"];

const initOf = (commands) => `#!/bin/busybox sh
/bin/busybox --install -s /bin
export PATH=/usr/bin:/bin HOME=/tmp SHELL=/bin/sh
mount -t devtmpfs devtmpfs /dev
mount -t proc proc /proc
mount -t sysfs sysfs /sys
mount -t cgroup2 cgroup2 /sys/fs/cgroup
ip link set lo up
echo -1000 > /proc/self/oom_score_adj
${commands}
node --no-opt /lab/dist/driver.js "$workload" > /dev/console 2>&1
poweroff -f
`;

const output = (program, args, options) => execFileSync(program, args, { encoding: "utf8", ...options });

/** Why no guest can run here, if none can. */
export function obstacle() {
  if (process.platform !== "linux" || process.arch !== "x64") return "The lab needs Debian on x86-64.";
  const status = (name) => spawnSync("dpkg-query", ["-Wf", "${db:Status-Status}", name], { encoding: "utf8" }).stdout;
  const missing = PACKAGES.filter((name) => status(name) !== "installed");
  return missing.length > 0 ? `The lab needs these Debian packages: apt-get install ${missing.join(" ")}` : undefined;
}

/** What an ext4 file system on a virtio disk needs, in the order of loading. A kernel may have some built in. */
const DISK_MODULES =
  "virtio_ring virtio virtio_pci_legacy_dev virtio_pci_modern_dev virtio_pci virtio_blk crc16 crc32c_generic mbcache jbd2 ext4".split(
    " ",
  );

const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "turngate-lab");

/** Unpacks a Debian package into the folder "all" of a scratch folder, and gives that to `keep`. */
function download(name, keep) {
  fs.mkdirSync(CACHE, { recursive: true });
  const cwd = fs.mkdtempSync(join(CACHE, "download-"));
  try {
    output("apt-get", ["download", name], { cwd, stdio: "pipe" });
    output("sh", ["-c", "dpkg-deb --extract *.deb all"], { cwd });
    keep(cwd);
  } finally {
    fs.rmSync(cwd, { recursive: true });
  }
}

/** Installing it would start it on this machine. */
function fetchEarlyoom() {
  const program = join(CACHE, "earlyoom");
  if (!fs.existsSync(program)) download("earlyoom", (cwd) => fs.renameSync(join(cwd, "all/usr/bin/earlyoom"), program));
  return program;
}

/** Debian's current kernel and its modules for a disk, downloaded once and never installed. */
export function fetchKernel() {
  const [kernel, modules] = [join(CACHE, "vmlinuz"), join(CACHE, "modules")];
  if (fs.existsSync(modules)) return { kernel, modules };
  const name = output("apt-cache", ["depends", "linux-image-amd64"]).match(/Depends: (linux-image-\S+)/)?.[1];
  if (name === undefined) throw new Error("apt knows no linux-image-amd64: run apt-get update.");
  download(name, (cwd) => {
    output("sh", ["-c", "mv all/boot/vmlinuz-* vmlinuz && mkdir modules"], { cwd });
    for (const path of fs.readdirSync(join(cwd, "all"), { recursive: true })) {
      const place = DISK_MODULES.indexOf(/([^/]+)\.ko[.\w]*$/.exec(path)?.[1]);
      if (place >= 0) fs.renameSync(join(cwd, "all", path), join(cwd, "modules", `${10 + place}-${basename(path)}`));
    }
    fs.renameSync(join(cwd, "vmlinuz"), kernel);
    fs.renameSync(join(cwd, "modules"), modules);
  });
  return { kernel, modules };
}

function copyInto(root, from, to = from) {
  fs.cpSync(from, join(root, to), { recursive: true, dereference: true });
}

function copyLinked(root, from, to) {
  copyInto(root, from, to);
  for (const [library] of output("ldd", [from]).matchAll(/\/\S+/g)) copyInto(root, library);
}

/** Copies an installed package, with all that it depends on. */
function copyPackage(root, name, dependent) {
  const places = createRequire(join(dependent, "package.json")).resolve.paths(name);
  const folder = fs.realpathSync(places.map((place) => join(place, name)).find(fs.existsSync));
  copyInto(root, folder, join("lab/node_modules", name));
  const { dependencies = {} } = JSON.parse(fs.readFileSync(join(folder, "package.json"), "utf8"));
  for (const dependency of Object.keys(dependencies)) copyPackage(root, dependency, folder);
}

async function layOut(root, { driver, commands, modules }) {
  const copy = (from, to) => copyInto(root, from, to);
  for (const folder of ["dev", "proc", "sys", "tmp", "lab/bin"]) fs.mkdirSync(join(root, folder), { recursive: true });
  fs.writeFileSync(join(root, "init"), initOf(commands), { mode: 0o755 });
  fs.writeFileSync(join(root, "lab/is-guest"), "");
  copy(join(project, "package.json"), "lab/package.json");
  copy(modules, "modules");
  copy("/bin/busybox");
  copyLinked(root, process.execPath, "/usr/bin/node");

  // Bundled with its dependencies, a driver loads in seconds under emulation.
  await build({
    entryPoints: { driver, "sqlite-worker": join(project, "dist/sqlite-worker.js") },
    outdir: join(root, "lab/dist"),
    bundle: true,
    splitting: true,
    minifyWhitespace: true,
    format: "esm",
    platform: "node",
    external: ["systeminformation"],
    banner: { js: 'const require = (await import("node:module")).createRequire(import.meta.url);' },
    logLevel: "error",
  });
  copy(join(project, "migrations"), "lab/migrations");
  const filter = (path) => !path.endsWith(".node") || basename(path) === "linux-x64.node";
  fs.cpSync(join(project, "dist/sqlite"), join(root, "lab/dist/sqlite"), { recursive: true, filter });
}

function pack(root) {
  output("sh", ["-c", "find . | cpio --quiet -o -H newc > ../image"], { cwd: root });
  return join(root, "../image");
}

/** The guest runs the shell's `commands`, which find `modules` in /modules, and then `driver`. */
export async function buildImage(scratch, contents) {
  await layOut(join(scratch, "root"), contents);
  return pack(join(scratch, "root"));
}

const MOUNT_PROGRAMS = `for module in /modules/*; do insmod $module; done
mkdir /disk
mount -t ext4 /dev/vda /disk
ln -s /disk/usr /disk/lab /`;

/** The lab's programs are on a disk, so that the kernel can evict their code as it does on a real machine. */
export async function buildLab(scratch, modules) {
  const [root, files, disk] = ["root", "files", "disk"].map((name) => join(scratch, name));
  await layOut(root, { driver: join(here, "driver.mjs"), commands: MOUNT_PROGRAMS, modules });
  copyInto(root, join(project, "dist"), "lab/dist");
  copyPackage(root, "https-proxy-agent", project);
  copyLinked(root, fetchEarlyoom(), "/usr/bin/earlyoom");
  output("gcc", ["-O2", "-static", "-o", join(root, "lab/job"), join(here, "job.c")]);
  for (const name of ["agent", "editor"]) fs.symlinkSync("/lab/job", join(root, "lab/bin", name));
  fs.mkdirSync(files);
  for (const name of ["usr", "lab"]) fs.renameSync(join(root, name), join(files, name));
  output("/sbin/mkfs.ext4", ["-q", "-d", files, disk, "1G"]);
  return { image: pack(root), disk };
}
