// Makes the site and the single file from Vite's bundle. They differ only in where the engine's parts are.

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "vite";
import { buildEngine, fingerprint } from "./engine.ts";
import { notices } from "./notices.ts";
import { WEB } from "./paths.ts";

/** Only our one script may run, and nothing can be fetched from another origin. CodeMirror writes its own styles. */
function policy(script: string): string {
  const hash = createHash("sha256").update(script).digest("base64");
  const rules = [
    "default-src 'none'",
    `script-src 'sha256-${hash}' 'wasm-unsafe-eval'`,
    "worker-src 'self' blob:",
    "connect-src 'self' data:",
    "style-src 'unsafe-inline'",
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
  ];
  return `<meta http-equiv="Content-Security-Policy" content="${rules.join("; ")}" />`;
}

/** Each replacement is a function, since a `$` in a replacement text would be read as a pattern. */
function page(html: string, script: string, style: string, cargo: Record<string, string>): string {
  const inlined = script.replace(/<(\/script|!--)/gi, "\\x3C$1");
  const texts = Object.entries(cargo).map(([id, text]) => `<script type="text/plain" id="${id}">${text}</script>`);
  // It runs while the browser still reads the engine's parts, so the page is drawn and its worker is up by then.
  const code = `<script type="module" async>${inlined}</script>`;
  return html
    .replace("<!-- policy -->", () => policy(inlined))
    .replace(/<link rel="stylesheet"[^>]*>/, () => `<style>${style}</style>`)
    .replace(/<script type="module"[^>]*><\/script>/, "")
    .replace("<!-- cargo -->", () => [code, ...texts].join("\n"));
}

function fileName(part: string, bytes: Buffer): string {
  return `${part}-${fingerprint(bytes)}.bin`;
}

function dataUrl(bytes: Buffer): string {
  return `data:application/octet-stream;base64,${bytes.toString("base64")}`;
}

export function pages(): Plugin {
  return {
    name: "edscript-pages",
    enforce: "post",
    async generateBundle(_, bundle) {
      const take = (ending: string): string => {
        const file = Object.values(bundle).find(({ fileName }) => fileName.endsWith(ending));
        if (!file) throw new Error(`The bundle has no ${ending} file.`);
        delete bundle[file.fileName];
        return file.type === "chunk" ? file.code : Buffer.from(file.source).toString();
      };
      const emit = (fileName: string, source: string | Buffer) => this.emitFile({ type: "asset", fileName, source });

      take(".wasm"); // Vite copies Pyodide's runtime, which we pack ourselves.
      const [html, script, style] = [take(".html"), take(".js"), take(".css")];
      const parts = Object.entries(await buildEngine());
      const licences = notices();
      const names = Object.fromEntries(parts.map(([part, bytes]) => [part, fileName(part, bytes)]));
      const inlined = Object.fromEntries(parts.map(([part, bytes]) => [part, dataUrl(bytes)]));
      const site = page(html, script, style, { ...names, notices: licences });
      const offline = { version: fingerprint(site), files: ["./", "index.html", ...Object.values(names)] };

      emit("index.html", site);
      for (const [part, bytes] of parts) emit(fileName(part, bytes), bytes);
      emit(
        "offline.js",
        `self.site = ${JSON.stringify(offline)};\n${readFileSync(join(WEB, "src/offline.js"), "utf-8")}`,
      );
      emit("NOTICES.txt", licences);
      emit("edscript.html", page(html, script, style, { notices: licences, ...inlined }));
    },
  };
}
