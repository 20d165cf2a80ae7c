// Keeps a detector alive in the browser: it queues the jobs, and rebuilds the network when the GPU's device is lost.
import { InputError, isInputError } from "../../core/input-error.ts";
import type { Backend, BackendName } from "../../network/backends.ts";
import type { Kernels } from "../../network/kernels/kernels.ts";
import type { ModelFiles } from "../../network/model-files.ts";
import type { Abilities } from "../../verdict/abilities.ts";
import type { Detector } from "../../verdict/types.ts";
import { MissingEncoder } from "./fetch-model.ts";

export type InferenceStatus =
  /** In bytes. The total is 0 while it is unknown. */
  | { readonly state: "loading"; readonly loaded: number; readonly total: number }
  | {
      readonly state: "ready";
      readonly backend: BackendName;
      readonly reason: string;
      readonly detector: string;
      readonly abilities: Abilities;
      readonly manifest: unknown;
    }
  | { readonly state: "no-encoder"; readonly message: string }
  | { readonly state: "failed"; readonly message: string };

export interface SessionParts {
  fetchModel(onProgress: (loaded: number, total: number) => void): Promise<ModelFiles>;
  startBackend(avoidWebGpu?: string): Promise<Backend>;
  createDetector(kernels: Kernels, files: ModelFiles): Promise<Detector>;
  onStatus(status: InferenceStatus): void;
}

interface LiveDetector {
  readonly backend: Backend;
  readonly detector: Detector;
  lost: boolean;
}

/** After this many losses with no finished job between them, WebGPU is given up. */
const MOST_LOSSES = 2;
/** A read from a lost device can fail before the loss itself is reported. */
const LOSS_REPORT_MS = 1000;
const PROGRESS_STEP_BYTES = 1 << 20;

export class InferenceSession {
  #live?: LiveDetector;
  #failure = "";
  #losses = 0;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly parts: SessionParts) {
    this.reload();
  }

  reload(): Promise<void> {
    return this.#enqueue(() => {
      this.#losses = 0;
      return this.#load();
    });
  }

  #enqueue<T>(task: () => Promise<T>): Promise<T> {
    const result = this.#queue.then(task);
    this.#queue = result.catch(() => {});
    return result;
  }

  /** Jobs run one at a time, in order. One that loses its device starts again on the next. */
  use<T>(signal: AbortSignal, job: (detector: Detector) => Promise<T>): Promise<T> {
    return this.#enqueue(async () => {
      // A job on WASM never yields, so cancellations that came during the last one are still unread.
      await pause(0);
      for (;;) {
        await this.#rebuildIfLost();
        signal.throwIfAborted();
        const live = this.#live;
        if (!live) throw new InputError(this.#failure);
        try {
          const result = await job(live.detector);
          if (live.lost) continue;
          this.#losses = 0;
          return result;
        } catch (error) {
          const explained = signal.aborted || isInputError(error);
          if (live.backend.lost && !explained) await Promise.race([live.backend.lost, pause(LOSS_REPORT_MS)]);
          if (!live.lost) throw error;
        }
      }
    });
  }

  async #rebuildIfLost(): Promise<void> {
    if (!this.#live?.lost) return;
    this.#losses++;
    await this.#load();
  }

  async #load(): Promise<void> {
    const { fetchModel, startBackend, createDetector, onStatus } = this.parts;
    this.#live?.detector.dispose();
    this.#live?.backend.stop();
    this.#live = undefined;
    let backend: Backend | undefined;
    let files: ModelFiles | undefined;
    try {
      const fetching = fetchModel(reportProgress(onStatus));
      const starting = startBackend(this.#losses >= MOST_LOSSES ? "its device was lost again and again" : undefined);
      // They overlap. Both end before either's fault is told, so that a backend that started is stopped.
      const [, started] = await Promise.allSettled([fetching, starting]);
      if (started.status === "fulfilled") backend = started.value;
      files = await fetching;
      backend = await starting;
      const live = { backend, detector: await createDetector(backend.kernels, files), lost: false };
      backend.lost?.then(() => {
        live.lost = true;
        this.#enqueue(() => this.#rebuildIfLost());
      });
      this.#live = live;
      const { name, reason } = backend;
      const { id, abilities } = live.detector;
      onStatus({ state: "ready", backend: name, reason, detector: id, abilities, manifest: files.manifest });
    } catch (error) {
      backend?.stop();
      this.#failure = error instanceof Error ? error.message : String(error);
      onStatus({ state: error instanceof MissingEncoder ? "no-encoder" : "failed", message: this.#failure });
    } finally {
      files?.close?.();
    }
  }
}

/** Reports the start at once, and then only now and then: a download comes in thousands of chunks. */
function reportProgress(onStatus: SessionParts["onStatus"]) {
  let reported = 0;
  onStatus({ state: "loading", loaded: 0, total: 0 });
  return (loaded: number, total: number) => {
    if (loaded - reported < PROGRESS_STEP_BYTES && loaded !== total) return;
    reported = loaded;
    onStatus({ state: "loading", loaded, total });
  };
}

function pause(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
