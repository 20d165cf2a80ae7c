// One look at a scene, as the sources of evidence read it.
import type { DepthMap, Photo } from "../core/depth-map.ts";
import type { SparsePoint } from "../dataset/sparse-points.ts";
import type { Camera } from "../geometry/camera.ts";
import type { MeasuredPoint } from "./points/measured.ts";

/** The prediction covers the whole photo, at any size. */
export interface View {
  /** Names the photo's content: the photo's features are kept under it. */
  readonly photoKey: string;
  /** For messages. */
  readonly name: string;
  readonly photo: Photo;
  readonly prediction?: DepthMap;
  readonly camera?: Camera;
  /** In pixels of the photo, from its EXIF. A camera takes its place. */
  readonly focalLength?: number;
  /** In metres, dense or sparse, over the whole photo. Pixels of too low a confidence are missing. */
  readonly sensor?: DepthMap;
  /** Distances that the user typed. Even an empty list asks where to measure next. */
  readonly points?: readonly MeasuredPoint[];
  /** A reconstruction's points, which have no unit. */
  readonly sparse?: readonly SparsePoint[];
  readonly others?: readonly OtherPrediction[];
}

/** Another model's map of the same photo. */
export interface OtherPrediction {
  readonly model: string;
  readonly prediction: DepthMap;
  /** As in a request: absent for a map in metres. */
  readonly shapeOnly?: "depth" | "inverse";
}
