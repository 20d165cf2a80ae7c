// Pictures are drawn in a worker, which alone loads three.js. So neither compiling a shader nor filling a texture
// holds up the page, and a lost GPU context costs only a new worker.
import { proxy, type Remote, wrap } from "comlink";
import { IDENTITY } from "../core/fit/calibration.ts";
import type { Fault, RendererName, RenderWorker } from "./messages.ts";
import type { Picture } from "./paint.ts";
import { Uploads } from "./uploads.ts";

interface Connection {
  readonly remote: Remote<RenderWorker>;
  readonly uploads: Promise<Uploads>;
  /** Aborts when the worker has ended, since calls to it then never settle. */
  readonly ended: AbortSignal;
  /** Ends the worker, and asks for all pictures again. */
  restart(fault: Fault): void;
}

class ContextLost extends Error {}

/** A context that is lost this many times running, for one picture, is not coming back. */
const ATTEMPTS = 3;

function tinyMasks(): Picture {
  const size = { width: 1, height: 1 };
  const one = { ...size, data: Float32Array.of(1) };
  const field = { depth: { values: one, calibration: IDENTITY }, centre: one, scale: one };
  const paint = { kind: "masks", field, threshold: { value: 1, unit: "metres" }, opacity: 1 } as const;
  return { paint, size, pixelRatio: 1, placement: { ...size, left: 0, top: 0 } };
}

export class Viewer {
  /** Turns to WebGL 2 for good after any failure on WebGPU. */
  #force: RendererName | undefined;
  readonly #lossListeners = new Set<() => void>();
  readonly #awaiting: (() => void)[] = [];
  #connection: Connection | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  /** Keeps a context that is lost at every start from asking for pictures without end. */
  #drawnSinceLoss = false;

  constructor(force?: RendererName) {
    this.#force = force;
  }

  /** Starts the worker, its context and the masks' shader, which take a while, ahead of the first picture. That reports any failure. */
  warm(): void {
    if (!this.#connection)
      this.#enqueue(tinyMasks).then(
        (bitmap) => bitmap.close(),
        () => {},
      );
  }

  /** Settles once the pictures that have been asked for are drawn. */
  get drawn(): Promise<unknown> {
    return this.#queue;
  }

  /** Settles once the next picture, and those that are asked for with it, are drawn. */
  async nextRound(): Promise<void> {
    await new Promise<void>((resolve) => this.#awaiting.push(resolve));
    await this.drawn;
  }

  /** The picture is asked for at its turn, so a waiting pane draws its newest state. The caller owns the bitmap. */
  draw(picture: () => Picture): Promise<ImageBitmap> {
    this.startRound();
    return this.#enqueue(picture);
  }

  /** A sketch counts as a picture too. */
  startRound(): void {
    for (const resolve of this.#awaiting.splice(0)) resolve();
  }

  #enqueue(picture: () => Picture): Promise<ImageBitmap> {
    const drawn = this.#queue.then(() => this.#drawNow(picture()));
    this.#queue = drawn.then(
      () => {
        this.#drawnSinceLoss = true;
      },
      () => undefined,
    );
    return drawn;
  }

  /** Bitmaps on the GPU go blank with it, so their owners must draw again. Gives the way to stop listening. */
  onLoss(listener: () => void): () => void {
    this.#lossListeners.add(listener);
    return () => this.#lossListeners.delete(listener);
  }

  async #drawNow(picture: Picture): Promise<ImageBitmap> {
    for (let attempt = 1; ; attempt++) {
      this.#connection ??= this.#connect();
      const { remote, uploads, ended, restart } = this.#connection;
      try {
        return await new Promise((resolve, reject) => {
          const fail = () => reject(ended.reason);
          ended.addEventListener("abort", fail);
          uploads
            .then(async (maps) => remote.draw(await maps.send(picture)))
            .then(resolve, reject)
            .finally(() => ended.removeEventListener("abort", fail));
        });
      } catch (error) {
        if (error instanceof ContextLost && attempt < ATTEMPTS) continue;
        if (this.#force === "webgl2") throw error;
        restart("failed");
      }
    }
  }

  #connect(): Connection {
    const worker = new Worker(new URL("./render.worker.ts", import.meta.url), { type: "module", name: "viewer" });
    const remote = wrap<RenderWorker>(worker);
    const life = new AbortController();
    const end = (reason: Error) => {
      if (life.signal.aborted) return;
      worker.terminate();
      this.#connection = undefined;
      life.abort(reason);
    };
    const restart = (fault: Fault) => {
      if (fault === "failed") this.#force = "webgl2";
      end(new ContextLost("The graphics context was lost."));
      if (!this.#drawnSinceLoss) return;
      this.#drawnSinceLoss = false;
      for (const listener of this.#lossListeners) listener();
    };
    worker.addEventListener("error", ({ message }) => end(new Error(message || "The drawing code did not load.")));
    const uploads = remote.start(this.#force, proxy(restart)).then((longestSide) => new Uploads(remote, longestSide));
    return { remote, uploads, ended: life.signal, restart };
  }
}
