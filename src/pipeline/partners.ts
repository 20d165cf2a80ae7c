// A frame's partners: which photos a plan offers it, and which of those are loaded for the detector to choose from.
import type { Size } from "../core/depth-map.ts";
import { InputError } from "../core/input-error.ts";
import type { Frame, FrameSet } from "../dataset/frame.ts";
import type { FrameLoader } from "../dataset/frame-loader.ts";
import type { LoadedFrame } from "../dataset/loaded-frame.ts";
import { compareNatural } from "../dataset/natural-order.ts";
import type { FrameOptions } from "../dataset/options.ts";
import { groupBy } from "../dataset/pairing/group-by.ts";
import { createPartnerChooser } from "../geometry/choose-partners.ts";
import { neighboursOf } from "../geometry/neighbours.ts";
import { changeBetween, LEAST_LIKENESS, likeness } from "../geometry/signature.ts";
import { entryOf, type Plan } from "./plan.ts";

/** The frames that may be judged, and the photos that may serve as their partners. */
export type Photos = Pick<FrameSet, "frames"> & Partial<Pick<FrameSet, "photosOnly">>;

export const DEFAULT_PARTNERS = 4;
/** The detector matches each candidate, and keeps the best. */
const CANDIDATES = 12;
/** For weights that take partners as they come, so that one bad photo does not cost its neighbours their second view. */
const SPARE_PARTNERS = 2;
/** How many photos are looked at for one frame. Each must be decoded, so fewer are where they are large. */
const SEARCHED = { most: 64, least: 16, pixels: 20e6 };
/** The gaps that are tried in a sequence, each way. They start at the first that shows a change. */
const GAPS = [1, 2, 3, 4, 6, 8, 11, 16, 23, 32];
/** So many gaps are tried at once. Wider ones, with more parallax, follow only where those prove it a sequence. */
const FIRST_GAPS = 4;
const LEAST_CHANGE = 0.03;

const UNLIKE = "It looks unlike this photo, so the two were not matched.";

export interface PartnerOffer {
  /** The nearest come first. */
  readonly photos: readonly Frame[];
  /** The first was asked for by name, so a fault in it is the user's to hear of. */
  readonly firstIsNamed: boolean;
  /** How many to use at most. */
  readonly most: number;
  /** The detector chooses among the photos that look alike. Otherwise it takes the first that can be read. */
  readonly searches: boolean;
}

/** A named partner comes first, and stands alone unless more views are asked for. */
export function offerPartners(set: Photos, frame: Frame, plan: Plan, searches: boolean): PartnerOffer {
  const { count, partners } = plan.evidence.views ?? {};
  const index = indexOf(set);
  const named = index.named(entryOf(partners, frame.name)) ?? frame.partner;
  const usual = named ? 1 : searches ? DEFAULT_PARTNERS : Number(frame.camera?.pose !== undefined);
  const most = count === undefined ? usual : count - 1;
  const offer = { firstIsNamed: named !== undefined, most, searches };
  if (most === 0) return { ...offer, photos: [], firstIsNamed: false };
  if (named && most === 1) return { ...offer, photos: [named] };
  const size = searches ? SEARCHED.most : most + SPARE_PARTNERS;
  const others = (searches ? index.neighbours : index.best)(frame, size).filter((other) => other !== named);
  return { ...offer, photos: (named ? [named, ...others] : others).slice(0, size) };
}

const indices = new WeakMap<Photos["frames"], ReturnType<typeof indexPhotos>>();

function indexOf(set: Photos) {
  const index = indices.get(set.frames) ?? indexPhotos(set);
  indices.set(set.frames, index);
  return index;
}

/** Each subfolder is a scene. */
function indexPhotos({ frames, photosOnly = [] }: Photos) {
  const photos = [...frames, ...photosOnly].filter(({ photo }) => photo).sort((a, b) => compareNatural(a.name, b.name));
  const scenes = [...groupBy(photos, ({ name }) => name.slice(0, name.lastIndexOf("/") + 1)).values()].map((scene) => ({
    scene,
    choose: createPartnerChooser(scene),
  }));
  const places = new Map(scenes.flatMap((own) => own.scene.map(({ name }, place) => [name, { ...own, place }])));
  return {
    named(name: string | undefined): Frame | undefined {
      const at = name === undefined ? undefined : places.get(name);
      return at?.scene[at.place];
    },
    neighbours({ name }: Frame, count: number): Frame[] {
      const at = places.get(name);
      return at ? neighboursOf(at.scene, at.place, count).map((other) => at.scene[other]) : [];
    },
    best({ name }: Frame, count: number): Frame[] {
      const at = places.get(name);
      return at ? at.choose(at.place, count).map((other) => at.scene[other]) : [];
    },
  };
}

export interface LoadedPartners {
  readonly partners: readonly LoadedFrame[];
  /** Near photos that the detector is not shown. */
  readonly passedOver: readonly { readonly name: string; readonly reason: string }[];
  /** Sentences on the partners that could not be read. */
  readonly notes: readonly string[];
}

export async function loadPartners(
  loader: FrameLoader,
  frame: Frame,
  size: Size,
  offer: PartnerOffer,
  options: FrameOptions,
): Promise<LoadedPartners> {
  const { firstIsNamed, most, searches } = offer;
  const { photos, passedOver } = searches ? await search(loader, frame, size, offer) : { ...offer, passedOver: [] };
  const partners: LoadedFrame[] = [];
  const notes: string[] = [];
  for (const [place, candidate] of photos.entries()) {
    if (partners.length === (searches ? CANDIDATES : most)) break;
    const loaded = await (searches
      ? loader.loadSmallPhoto(candidate)
      : loader.load(candidate, options, ["photo", "prediction"]));
    const [failure] = loaded.failures;
    if (failure && place === 0 && firstIsNamed) throw new InputError(failure.message);
    if (loaded.photo) partners.push(loaded);
    else notes.push(`A partner was set aside. ${failure?.message}`);
  }
  return { partners, passedOver, notes };
}

/** Tries the gaps that suit a sequence, and where too few of those photos look alike, the rest by their looks. */
async function search(loader: FrameLoader, frame: Frame, { width, height }: Size, offer: PartnerOffer) {
  const named = offer.firstIsNamed ? offer.photos.slice(0, 1) : [];
  const reach = Math.max(SEARCHED.pixels / (width * height), SEARCHED.least);
  const near = offer.photos.slice(named.length, reach);
  // One other photo was surely given as a partner, however it looks.
  if (offer.photos.length <= 1) return { photos: offer.photos, passedOver: [] };
  const own = await loader.signature(frame);
  const compared = async (photos: readonly Frame[], measure: typeof likeness) => {
    const values: number[] = [];
    for (const photo of photos) {
      const other = await loader.signature(photo);
      values.push(own && other ? measure(own, other) : Number.NaN);
    }
    return photos.map((photo, k) => ({ photo, value: values[k] }));
  };

  const rungs = GAPS.map((gap) => near.slice(2 * gap - 2, 2 * gap)).filter(({ length }) => length > 0);
  while (rungs.length > FIRST_GAPS) {
    if ((await compared(rungs[0], changeBetween)).some(({ value }) => !(value < LEAST_CHANGE))) break;
    rungs.shift();
  }
  const tried = await compared(rungs.slice(0, FIRST_GAPS).flat(), likeness);
  const isNear = ({ value }: { value: number }) => value >= LEAST_LIKENESS.near;
  const alike = tried.filter(isNear);
  if (alike.length >= Math.max(offer.most, DEFAULT_PARTNERS)) {
    alike.push(...(await compared(rungs.slice(FIRST_GAPS, CANDIDATES / 2).flat(), likeness)).filter(isNear));
  } else {
    const rest = near.filter((photo) => !tried.some((one) => one.photo === photo));
    const found = (await compared(rest, likeness)).filter(({ value }) => value >= LEAST_LIKENESS.far);
    alike.push(...found);
    alike.sort((a, b) => b.value - a.value);
  }
  const passedOver = tried
    .filter((one) => !isNear(one))
    .map(({ photo, value }) => ({ name: photo.name, reason: Number.isNaN(value) ? "It could not be read." : UNLIKE }));
  return { photos: [...named, ...alike.map(({ photo }) => photo)], passedOver };
}
