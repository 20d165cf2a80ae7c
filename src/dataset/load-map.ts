// One file of a frame, from its bytes to a map that covers the photo.
import type { Plane } from "../core/depth-map.ts";
import { ColoursFound, KeyNeeded } from "../formats/depth-file.ts";
import type { Haste } from "../formats/large-map.ts";
import type { StoredMap } from "../formats/stored-map.ts";
import type { Camera } from "../geometry/camera.ts";
import type { FileCache } from "./file-cache.ts";
import type { FileRef } from "./frame.ts";
import {
  type Assumption,
  type Choice,
  choose,
  describeQuestion,
  type Failure,
  type LoadedMap,
  type Question,
} from "./loaded-frame.ts";
import { decodeDistances, interpret } from "./meaning/interpret.ts";
import { SOURCES } from "./meaning/sources.ts";
import { LARGEST_UINT16 } from "./meaning/spread.ts";
import type { MapOptions, Slot } from "./options.ts";
import { messageFor } from "./pairing/found-files.ts";
import { turnLayers } from "./placement/layers.ts";
import { place, type Target } from "./placement/place.ts";

const CONFIDENCE_KEY = /^conf(idence)?$/i;
/** The EXIF orientation that does the same. */
const FLIP_ORIENTATIONS = { none: 1, horizontal: 2, both: 3, vertical: 4 };

export async function loadMap(
  files: FileCache,
  slot: Slot,
  file: FileRef,
  options: MapOptions,
  target?: Target,
  camera?: Camera,
  haste?: Haste,
): Promise<LoadedMap | Failure> {
  const { role } = slot;
  const { path } = file;
  const fail = (cause: string) => ({ ...slot, message: `${path}: ${cause}` });
  const ask = (question: Question) => ({ ...slot, message: describeQuestion(question), question });
  const offer = (topic: Question["topic"], evidence: string, choices: Choice[]) =>
    ask({ ...slot, topic, evidence, choices });
  if (file.question) return ask(file.question);
  try {
    const masked = role !== "confidence" && options.mask !== "none";
    const isPacked = options.source && SOURCES[options.source].packed;
    const { stored, key, keys, masks } = await files.map(file, {
      key: options.key,
      usual: role === "confidence" ? CONFIDENCE_KEY : undefined,
      colours: isPacked ? "packed" : role === "prediction" ? "picture" : undefined,
      masked,
      // A mask beside it has its full size, and a map that is turned over is measured after it is converted.
      haste: file.mask || options.reversed || options.inferred?.reversed ? undefined : haste,
      photoSize: target?.photo && target,
    });
    const { depth, reading, assumptions } = interpret(stored, path, role, options);
    if (role !== "confidence" && depth.data.every(Number.isNaN)) return { ...fail(whyEmpty(stored)), empty: true };
    if ((role === "truth" || role === "sensor") && stored.type === "uint8" && options.unit === undefined) {
      return fail(
        "it is an 8-bit picture, which holds no distances. Use the raw 16-bit or float file, or give its unit.",
      );
    }

    const made: Assumption[] = keys && options.key === undefined ? [{ option: "key", text: `the array ${key}` }] : [];
    const steps = stored.lens ? ["the z of a point map"] : [];
    const beside =
      masked && file.mask
        ? await files.map({ path: file.mask, archive: file.archive, index: file.index }, {})
        : undefined;
    for (const mask of [...masks, ...(beside ? [{ ...beside.stored, name: "the file beside it" }] : [])]) {
      const isInverted = options.mask ? options.mask === "invalid" : marksInvalid(mask.name, mask, depth);
      if (!applyMask(depth, mask, isInverted)) continue;
      const text = `${mask.name} ${isInverted ? "marks the pixels to leave out" : "is its validity mask"}`;
      if (!options.mask) made.push({ option: "mask", text });
      steps.push(`masked by ${mask.name}${isInverted ? ", inverted" : ""}`);
    }
    const { flip = "none" } = options;
    const layers = flip === "none" ? { depth, stored } : turnLayers({ depth, stored }, FLIP_ORIENTATIONS[flip]);
    if (flip !== "none") steps.push(flip === "both" ? "flipped both ways" : `flipped ${flip}ly`);

    const placed = place(layers, slot, path, options, target);
    if ("question" in placed) return ask(placed.question);
    steps.push(...decodeDistances(placed.layers.depth, path, options, camera));
    return {
      ...slot,
      path,
      ...placed.layers,
      keys,
      reading: { ...reading, key, steps: steps.length > 0 ? steps : undefined },
      assumptions: [...made, ...assumptions, ...placed.assumptions],
    };
  } catch (error) {
    if (error instanceof KeyNeeded) {
      return offer(
        "key",
        error.message,
        error.keys.map((key) => choose(slot, "key", key, `Take ${key}`)),
      );
    }
    if (error instanceof ColoursFound && error.mayBePacked && role !== "confidence") {
      return offer("source", error.message, [
        choose(slot, "source", "carla", "The depth is packed into its colours, as CARLA does"),
      ]);
    }
    return { ...slot, message: messageFor(path, error) };
  }
}

/** By its name, or since it marks none of the map's values. iBims-1's "mask_invalid" marks the valid pixels. */
function marksInvalid(name: string, { values }: StoredMap, { data }: Plane): boolean {
  return (
    /(?<!mask_)invalid/i.test(name) ||
    (values.some(Boolean) && !data.some((value, i) => values[i] && !Number.isNaN(value)))
  );
}

/** Makes the depth missing outside the mask, or inside it. A map of another size, or with more than two values, is no such mask. */
function applyMask({ data, width, height }: Plane, mask: StoredMap, isInverted: boolean): boolean {
  const { values } = mask;
  const valid = values.find(Boolean);
  if (mask.width !== width || mask.height !== height || values.some((value) => value && value !== valid)) return false;
  for (let i = 0; i < data.length; i++) if (Boolean(values[i]) === isInverted) data[i] = Number.NaN;
  return true;
}

function whyEmpty({ values }: StoredMap): string {
  const [first] = values;
  if (values.some((value) => !Object.is(value, first)))
    return "No valid pixels: every value is 0, negative, infinite or a code for missing.";
  const advice =
    first === LARGEST_UINT16 ? " It was clipped when it was saved: a render's depth pass needs EXR, not PNG." : "";
  return `No valid pixels: every value is ${first}.${advice}`;
}
