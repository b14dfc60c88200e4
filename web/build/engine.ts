// Packs Python's standard library, edscript and its packages as bytecode, with the start-up cache already filled.
// From source, the page would take several times as long to start.

import { unzipSync, zipSync } from "fflate";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { loadPyodide } from "pyodide";
import { writeFiles, type Files, type FileSystem } from "../src/engine/file-system.ts";
import type { Parts } from "../src/engine/messages.ts";
import { installPackages, PACKAGES } from "./packages.ts";
import { CACHE, filesIn, PYODIDE, ROOT, WEB } from "./paths.ts";

const UNUSED_MODULES = new RegExp(
  `^(_pyrepl|unittest|xmlrpc|wsgiref|multiprocessing|pdb|bdb|doctest|pydoc|mailbox|imaplib|smtplib|poplib|ftplib|dbm|` +
    `sqlite3|argparse|optparse|configparser|tarfile|pickletools|pstats|profile|trace|_pyio|_pydatetime)\\b`,
);
// These open files of their own, or are looked for by their path, so they cannot stay inside an archive.
const UNPACKED = /^site-packages\/(edscript|lark|bridge)\b/;
// wcwidth reads its `_known_` tables only for a terminal that is named to it. Only state files need filelock.
const UNUSED_FILES = /^site-packages\/(wcwidth\/.*\/_known_|filelock)|\.dist-info\/|\.(so|pyd|pyi|c|h)$|installed-for/;

const FIXED_DATE = "2000-01-02";

function without(unused: RegExp, files: Files): Files {
  return Object.fromEntries(Object.entries(files).filter(([path]) => !unused.test(path) && !path.endsWith("/")));
}

function sources(): Files {
  const library = without(UNUSED_MODULES, unzipSync(readFileSync(join(PYODIDE, "python_stdlib.zip"))));
  return {
    ...Object.fromEntries(Object.entries(library).map(([path, bytes]) => [`stdlib/${path}`, bytes])),
    ...without(UNUSED_FILES, filesIn(PACKAGES, "site-packages/")),
    ...filesIn(join(ROOT, "edscript"), "site-packages/edscript/"),
    "site-packages/edscript/lang/syntax/edscript.lark": readFileSync(join(ROOT, "grammar", "edscript.lark")),
    "site-packages/bridge.py": readFileSync(join(WEB, "src", "engine", "bridge.py")),
  };
}

function readFiles(fileSystem: FileSystem, folder: string, prefix: string): Files {
  const files: Files = {};
  for (const name of fileSystem.readdir(folder)) {
    if (name === "." || name === "..") continue;
    const path = `${folder}/${name}`;
    if (fileSystem.isDir(fileSystem.stat(path).mode))
      Object.assign(files, readFiles(fileSystem, path, `${prefix}${name}/`));
    else files[prefix + name] = fileSystem.readFile(path);
  }
  return files;
}

/** The library is an archive from which Python reads only what it imports. The modules are all unpacked at the start. */
async function compile(source: Files): Promise<{ library: Uint8Array; modules: Uint8Array }> {
  const pyodide = await loadPyodide({ indexURL: PYODIDE });
  const fileSystem = pyodide.FS as FileSystem;
  const run = (script: string) => void pyodide.runPython(readFileSync(join(WEB, "build", script), "utf-8"));
  writeFiles(fileSystem, "/source", source);
  run("bytecode.py");

  const installAt = pyodide.runPython("import site; site.getsitepackages()[0].lstrip('/')") as string;
  const library = readFiles(fileSystem, "/compiled/stdlib", "");
  const modules: Files = {};
  for (const [path, bytes] of Object.entries(readFiles(fileSystem, "/compiled/site-packages", "site-packages/"))) {
    if (UNPACKED.test(path)) modules[path.replace("site-packages", installAt)] = bytes;
    else library[path.replace("site-packages/", "")] = bytes;
  }
  writeFiles(fileSystem, "", modules);
  run("warm_up.py");
  const cache = readFiles(fileSystem, "/home/pyodide/.cache", "home/pyodide/.cache/");
  return {
    library: zipSync(library, { level: 9, mtime: FIXED_DATE }),
    // The browser's own gunzip of the whole is much quicker than unzipping each file.
    modules: gzipSync(zipSync({ ...modules, ...cache }, { level: 0, mtime: FIXED_DATE })),
  };
}

export function fingerprint(...parts: (Uint8Array | string)[]): string {
  return parts
    .reduce((hash, part) => hash.update(part), createHash("sha256"))
    .digest("hex")
    .slice(0, 12);
}

/** Each part is compressed here, since a file on a disk has no server to do it. */
export async function buildEngine(): Promise<Record<keyof Parts, Buffer>> {
  installPackages();
  const source = sources();
  const runtime = readFileSync(join(PYODIDE, "pyodide.asm.wasm"));
  const madeFrom = fingerprint(runtime, ...Object.entries({ ...source, ...filesIn(join(WEB, "build")) }).flat());
  const kept = (name: string) => join(CACHE, name);

  if (!existsSync(kept("made-from")) || readFileSync(kept("made-from"), "utf-8") !== madeFrom) {
    const { library, modules } = await compile(source);
    writeFileSync(kept("library"), library);
    writeFileSync(kept("modules"), modules);
    writeFileSync(kept("runtime"), gzipSync(runtime));
    writeFileSync(kept("made-from"), madeFrom);
  }
  const read = (name: string) => readFileSync(kept(name));
  return { runtime: read("runtime"), library: read("library"), modules: read("modules") };
}
