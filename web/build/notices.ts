// Gathers the licences of everything that the page bundles.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { version } from "pyodide";
import { PACKAGES, python } from "./packages.ts";
import { filesIn, WEB } from "./paths.ts";

interface Lock {
  packages: Record<string, { version?: string; license?: string; dev?: boolean }>;
}

const LICENCE_FILE = /(^|\/)(licen[cs]e|copying|authors|notice)[^/]*$/i;

// Pyodide's package has no licence file, so this says where the terms and the source are.
const PYODIDE = `Pyodide ${version} (MPL-2.0)

Pyodide is bundled unchanged, under the Mozilla Public License 2.0: https://mozilla.org/MPL/2.0/
Its source is at https://github.com/pyodide/pyodide, with that of the libraries compiled into it.
It is built with Emscripten (MIT), and holds CPython, whose standard library is bundled here as
bytecode, less some modules. The licences of the software within CPython are at
https://docs.python.org/3/license.html`;

function licencesIn(folder: string): string {
  return Object.entries(filesIn(folder))
    .filter(([path]) => LICENCE_FILE.test(path))
    .map(([, text]) => new TextDecoder().decode(text).trim())
    .join("\n\n");
}

function pythonNotice(): string {
  // Python's own `license` knows where each system keeps the text, and otherwise gives its address.
  return `CPython (PSF-2.0)\n\n${python("-c", "print(copyright); license.MAXLINES = 10**6; print(license)").trim()}`;
}

function pythonPackageNotices(): string[] {
  return readdirSync(PACKAGES)
    .filter((name) => name.endsWith(".dist-info") && !/^(edscript|prompt_toolkit|filelock)-/.test(name))
    .map((name) => `${name.replace(".dist-info", "")}\n\n${licencesIn(join(PACKAGES, name))}`);
}

function javaScriptNotices(): string[] {
  const lock = JSON.parse(readFileSync(join(WEB, "package-lock.json"), "utf-8")) as Lock;
  return Object.entries(lock.packages)
    .filter(
      ([path, { dev }]) => path && !dev && !/\/(pyodide|ws|@types\/.*)$/.test(path) && existsSync(join(WEB, path)),
    )
    .map(([path, { version, license }]) => {
      const name = path.replace("node_modules/", "");
      return `${name} ${version} (${license})\n\n${licencesIn(join(WEB, path))}`;
    });
}

export function notices(): string {
  return [PYODIDE, pythonNotice(), ...pythonPackageNotices(), ...javaScriptNotices()].join(`\n\n${"=".repeat(40)}\n\n`);
}
