// Talks to one worker, a request at a time.

import { signal } from "@preact/signals";
import type { Headway, Operations, Problem } from "./data.ts";
import type { FromWorker, ToWorker } from "./messages.ts";
import { Refusal } from "./problems.ts";
import EngineWorker from "./worker.ts?worker&inline";

export const STOPPED: Problem = { message: "Stopped. Nothing has changed." };

interface Waiting {
  resolve: (result: unknown) => void;
  reject: (refusal: Refusal) => void;
}

/** The parts stand after the script, so they may not be there yet. */
const pageIsRead = new Promise((done) => {
  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", done);
  else done(null);
});

function addressOf(part: string): string {
  const address = document.getElementById(part)?.textContent ?? "";
  // Parsing a data URL of several megabytes would only waste time.
  return address.startsWith("data:") ? address : new URL(address, location.href).href;
}

export class Engine {
  /** How far the present request has come, if the engine has said. */
  readonly progress = signal<Headway | null>(null);
  /** Called when a worker has replaced one that ended, before any other request reaches it. */
  onRestart = () => {};

  private worker: Worker | null = null;
  private hasEnded = false;
  private waiting: Waiting[] = [];

  start(): Worker {
    if (this.worker) return this.worker;
    const worker = (this.worker = new EngineWorker());
    worker.onmessage = (event: MessageEvent<FromWorker>) => this.receive(event.data);
    worker.onerror = (event) => this.receive({ type: "crash", reason: event.message || "It could not start." });
    void pageIsRead.then(() => {
      const parts = { runtime: addressOf("runtime"), library: addressOf("library"), modules: addressOf("modules") };
      worker.postMessage({ type: "start", parts } satisfies ToWorker);
    });
    if (this.hasEnded) this.onRestart();
    return worker;
  }

  /** The worker answers in the order of the requests. A failure is a `Refusal`. */
  call<Op extends keyof Operations>(op: Op, request: Operations[Op][0], data?: Uint8Array): Promise<Operations[Op][1]> {
    this.start().postMessage({ type: "request", json: JSON.stringify({ op, ...request }), data } satisfies ToWorker);
    return new Promise((resolve, reject) => this.waiting.push({ resolve: resolve as Waiting["resolve"], reject }));
  }

  /** Python cannot be interrupted in a plain page, so this ends the worker and starts another. */
  stop(): void {
    this.end(STOPPED);
    this.start();
  }

  private receive(message: FromWorker): void {
    this.progress.value = message.type === "progress" ? (JSON.parse(message.json) as Headway) : null;
    if (message.type === "crash") {
      this.end({ message: "The engine failed, and nothing has changed.", hint: message.reason });
    } else if (message.type === "reply") {
      const { result, problem } = JSON.parse(message.json) as { result?: unknown; problem?: Problem };
      const asker = this.waiting.shift();
      if (problem) asker?.reject(new Refusal(problem));
      else asker?.resolve(result);
    }
  }

  private end(problem: Problem): void {
    if (this.worker) this.worker.onmessage = this.worker.onerror = null;
    this.worker?.terminate();
    this.worker = null;
    this.hasEnded = true;
    this.progress.value = null;
    for (const asker of this.waiting.splice(0)) asker.reject(new Refusal(problem));
  }
}
