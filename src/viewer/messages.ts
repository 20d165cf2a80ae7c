// What passes between the page and the worker that draws.
import type { Photo, Plane, Size } from "../core/depth-map.ts";
import type { Picture } from "./paint.ts";

/** Stands for a map that the worker holds. The size is the map's own, which its texture may fall short of. */
export interface Handle extends Size {
  readonly id: number;
  /** See `reachOf`. */
  readonly reach: number;
}

/** The same data with a handle in the place of each map. */
export type Sent<T> = T extends Plane | Photo ? Handle : T extends object ? { [Key in keyof T]: Sent<T[Key]> } : T;

export type RendererName = "webgpu" | "webgl2";

/** The context is gone, or WebGPU has reported an error and so may have drawn nothing. */
export type Fault = "lost" | "failed";

export interface RenderWorker {
  /** Gives the longest side that a texture may have. */
  start(force: RendererName | undefined, onFault: (fault: Fault) => void): Promise<number>;
  upload(id: number, map: Plane | Photo, reach: number): void;
  release(id: number): void;
  draw(picture: Sent<Picture>): Promise<ImageBitmap>;
}
