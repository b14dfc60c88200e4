// The Web Worker: starts Python, and hands each request to bridge.py.

import "./as-module.ts";
import { unzipSync } from "fflate";
import { loadPyodide, type PyodideConfig } from "pyodide";
import createPyodideModule from "pyodide/pyodide.asm.mjs";
import { info } from "pyodide/pyodide-lock.json";
import { writeFiles, type FileSystem } from "./file-system.ts";
import type { FromWorker, Parts, ToWorker } from "./messages.ts";

type Bridge = (request: string, progress: (json: string) => void, data?: Uint8Array) => string;

function send(message: FromWorker): void {
  postMessage(message);
}

/** `fetch` takes a quarter of a second over the single file's data URLs, so a browser that has a decoder uses that. */
async function fetched(address: string): Promise<Response> {
  if (address.startsWith("data:") && Uint8Array.fromBase64) {
    return new Response(Uint8Array.fromBase64(address.slice(address.indexOf(",") + 1)));
  }
  const response = await fetch(address);
  if (!response.ok) throw new Error(`A part of the page is missing (HTTP ${response.status}).`);
  return response;
}

async function unzipped(address: string, type = ""): Promise<Response> {
  const { body } = await fetched(address);
  return new Response(body?.pipeThrough(new DecompressionStream("gzip")), { headers: { "Content-Type": type } });
}

async function start(parts: Parts): Promise<Bridge> {
  const [runtime, library, modules] = await Promise.all([
    unzipped(parts.runtime, "application/wasm"),
    fetched(parts.library),
    unzipped(parts.modules),
  ]);
  const files = modules.arrayBuffer().then((bytes) => unzipSync(new Uint8Array(bytes)));

  // Pyodide can only fetch its runtime and its standard library. From here on, `fetch` hands those over and no more.
  globalThis.fetch = (address) =>
    Promise.resolve(address instanceof URL && address.href.endsWith(".wasm") ? runtime : library);

  const pyodide = await loadPyodide({
    indexURL: "file:///",
    createPyodideModule,
    lockFileContents: { info, packages: {} } as PyodideConfig["lockFileContents"],
    fsInit: async (fileSystem: FileSystem) => writeFiles(fileSystem, "", await files),
  });
  return pyodide.runPython("from bridge import answer; answer") as Bridge;
}

const progress = (json: string) => send({ type: "progress", json });

// A request may come before the parts do.
let startWith: (parts: Parts) => void;
const bridge = new Promise<Parts>((resolve) => (startWith = resolve)).then(start);

onmessage = async ({ data: message }: MessageEvent<ToWorker>) => {
  try {
    if (message.type === "start") startWith(message.parts);
    else send({ type: "reply", json: (await bridge)(message.json, progress, message.data) });
  } catch (error) {
    send({ type: "crash", reason: String(error).trim().split("\n").at(-1) ?? "" });
  }
};

// Pyodide lets some failures of its start escape in this way, and would otherwise wait for ever.
onunhandledrejection = (event) => send({ type: "crash", reason: String(event.reason) });
