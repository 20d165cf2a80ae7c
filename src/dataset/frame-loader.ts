// Loads a frame's files, and lays each map on its photo.
import { InputError } from "../core/input-error.ts";
import type { Haste } from "../formats/large-map.ts";
import { type Camera, resizeCamera } from "../geometry/camera.ts";
import { isPosed } from "../geometry/projection.ts";
import type { Signature } from "../geometry/signature.ts";
import { turnCamera } from "../geometry/turn-camera.ts";
import { FileCache, type FindSource } from "./file-cache.ts";
import type { FileRef, Frame, Role } from "./frame.ts";
import { loadMap } from "./load-map.ts";
import { loadMask } from "./load-mask.ts";
import type { Failure, LoadedFrame, LoadedMap, LoadedPhoto } from "./loaded-frame.ts";
import { type FrameOptions, type MapOptions, optionsFor, type Slot } from "./options.ts";
import { messageFor } from "./pairing/found-files.ts";
import { sameShape, type Target } from "./placement/place.ts";
import { seenFromPhoto } from "./placement/reproject.ts";
import { pointsSeenBy, type SparsePoint } from "./sparse-points.ts";

const ALL_ROLES: readonly Role[] = ["photo", "prediction", "truth", "sensor", "confidence", "mask"];

/** Clockwise, by the EXIF orientation. */
const QUARTER_TURNS: Readonly<Record<number, number>> = { 6: 1, 3: 2, 8: 3 };

/** The cache's size where each file is read once: more would only keep maps alive past the quick collections. */
export const READ_ONCE = 1024;

/** Loads frames on demand. `find` gives the source that has a path. */
export class FrameLoader {
  readonly #files: FileCache;

  constructor(find: FindSource, cacheBytes = 32 * 2 ** 20) {
    this.#files = new FileCache(find, cacheBytes);
  }

  /** What does not load is listed in `failures`, and the rest is returned. A large map that is read "once" loses its stored values. */
  async load(
    frame: Frame,
    options: FrameOptions = {},
    roles: readonly Role[] = ALL_ROLES,
    haste?: Haste,
  ): Promise<LoadedFrame> {
    const failures: Failure[] = [];
    const photoFile = roles.includes("photo") ? frame.photo : undefined;
    const photo = await readPhoto(photoFile, (file) => this.#files.photo(file), failures);
    const camera = fitCamera(frame, photo, failures);

    let target: Target | undefined = photo && {
      width: photo.photo.width,
      height: photo.photo.height,
      path: photo.path,
      photo,
    };
    const load = async (slot: Slot, file: FileRef | undefined, onto?: Target, extra?: MapOptions) => {
      if (!file || !roles.includes(slot.role)) return undefined;
      const result = await loadMap(
        this.#files,
        slot,
        file,
        { ...extra, ...optionsFor(options, { ...slot, path: file.path }) },
        onto,
        camera,
        haste,
      );
      if (!("message" in result)) return result;
      failures.push(result);
      return undefined;
    };

    // A sensor with a camera of its own is not laid on the photo, but seen again from the photo's camera.
    const offAxis = frame.depthCamera && frame.camera && (frame.sensor ? "sensor" : "truth");
    const onto = (role: Role) => (offAxis === role ? undefined : target);
    const moved = (map?: LoadedMap, confidence?: LoadedMap) =>
      map && offAxis === map.role ? seenFromPhoto(frame, map, confidence) : [map, confidence];
    const [truth] = moved(await load({ role: "truth" }, frame.truth, onto("truth")));
    target ??= truth && targetOf(truth);
    const { placement, turn, flip } = options.sensor ?? {};
    const [sensor, confidence] = moved(
      await load({ role: "sensor" }, frame.sensor, onto("sensor")),
      await load({ role: "confidence" }, frame.confidence, onto("sensor"), { placement, turn, flip }),
    );
    target ??= sensor && targetOf(sensor);

    const predictions: LoadedFrame["predictions"][number][] = [];
    for (const { model, file } of frame.predictions) {
      const map = await load({ role: "prediction", model }, file, target);
      if (map) predictions.push({ ...map, model });
    }
    const mask = frame.mask && roles.includes("mask") ? await loadMask(this.#files, frame.mask, target) : undefined;
    return { name: frame.name, photo, predictions, truth, sensor, confidence, mask, camera, failures };
  }

  /** The frame's photo and camera alone, shrunk if the photo is large. */
  async loadSmallPhoto(frame: Frame): Promise<LoadedFrame> {
    const failures: Failure[] = [];
    const photo = await readPhoto(frame.photo, (file) => this.#files.smallPhoto(file), failures);
    return { name: frame.name, photo, predictions: [], camera: fitCamera(frame, photo, failures), failures };
  }

  /** Undefined where the frame has no photo that can be read. `load` gives the cause. */
  async signature({ photo }: Frame): Promise<Signature | undefined> {
    return photo && this.#files.signature(photo).catch(() => undefined);
  }

  /** `camera` is the loaded frame's. */
  async sparsePoints({ sparse }: Frame, camera?: Camera): Promise<SparsePoint[] | undefined> {
    if (sparse?.index === undefined || !isPosed(camera)) return undefined;
    return pointsSeenBy(await this.#files.cloud(sparse), sparse.index, camera);
  }

  /** Throws the first failure. */
  async loadWhole(frame: Frame, options?: FrameOptions, roles?: readonly Role[], haste?: Haste): Promise<LoadedFrame> {
    const loaded = await this.load(frame, options, roles, haste);
    if (loaded.failures.length > 0) throw new InputError(loaded.failures[0].message);
    return loaded;
  }
}

async function readPhoto(
  file: FileRef | undefined,
  read: (file: FileRef) => Promise<LoadedPhoto>,
  failures: Failure[],
) {
  if (!file) return undefined;
  return read(file).catch((error) => {
    failures.push({ role: "photo", message: messageFor(file.path, error) });
    return undefined;
  });
}

function fitCamera(frame: Frame, photo: LoadedPhoto | undefined, failures: Failure[]): Camera | undefined {
  if (!frame.camera || !photo) return frame.camera;
  const turned = turnCamera(frame.camera, frame.asStored ? (QUARTER_TURNS[photo.orientation] ?? 0) : 0);
  const camera = sameShape(turned, photo.photo) ? turned : frame.camera;
  if (sameShape(camera, photo.photo)) return resizeCamera(camera, photo.photo);
  const { width, height } = photo.photo;
  const message = `${photo.path}: it is ${width}×${height} upright, but its camera is for ${camera.width}×${camera.height}, another shape.`;
  failures.push({ role: "photo", message });
  return undefined;
}

function targetOf({ depth: { width, height }, path }: LoadedMap): Target {
  return { width, height, path };
}
