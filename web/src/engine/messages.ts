// What passes between the page and its worker.

/** The addresses of the engine's parts. In the single file they are data URLs. */
export interface Parts {
  runtime: string;
  library: string;
  modules: string;
}

export type ToWorker = { type: "start"; parts: Parts } | { type: "request"; json: string; data?: Uint8Array };

export type FromWorker =
  { type: "reply"; json: string } | { type: "progress"; json: string } | { type: "crash"; reason: string };
