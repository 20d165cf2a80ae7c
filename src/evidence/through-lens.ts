// Asks a source that assumes pinhole cameras about straightened photos, and lays its answer back on the photo as it is.
import type { Plane } from "../core/depth-map.ts";
import { type Camera, resizeCamera } from "../geometry/camera.ts";
import { carry, pinholeFor, resample } from "../geometry/straighten.ts";
import type { Findings, Inquiry, Said, SoFar } from "./evidence.ts";
import type { View } from "./view.ts";

type Gather = (inquiry: Inquiry, soFar: SoFar) => Promise<Said | undefined>;

export async function throughLens(gather: Gather, inquiry: Inquiry, soFar: SoFar): Promise<Said | undefined> {
  const { view, prediction, features } = inquiry;
  if (inquiry.partners.length === 0) return gather(inquiry, soFar);
  const partners = inquiry.partners.map(straightView);
  const { camera } = view;
  if (!camera?.distortion) return withSeenMatches(await gather({ ...inquiry, partners }, soFar), inquiry);

  const pinhole = pinholeFor(camera);
  const [there, back] = [
    { from: camera, to: pinhole },
    { from: pinhole, to: camera },
  ];
  const { shape } = soFar;
  const [centre, scale] = [shape.centre, shape.scale].map((values) => resample(values, shape, there));
  const straightened = (plane: Plane) => ({ ...plane, data: resample(plane.data, plane, there) });
  // The views read no other maps of the inquiry's.
  const straight: Inquiry = {
    ...inquiry,
    view: { ...straightView(view), prediction: view.prediction },
    partners,
    prediction: straightened(prediction),
    features: { ...features, guide: straightened(features.guide) },
  };
  const said = withSeenMatches(await gather(straight, { ...soFar, shape: { ...shape, centre, scale } }), inquiry);
  if (!said?.evidence) return said;

  // Only the change goes back, so that what was known is not blurred on the way.
  const found = said.evidence.shape;
  const moves = resample(
    found.centre.map((value, i) => value - centre[i]),
    shape,
    back,
  );
  const gains = resample(
    found.scale.map((value, i) => value / scale[i]),
    shape,
    back,
    1,
  );
  const bent = {
    centre: shape.centre.map((value, i) => value + moves[i]),
    scale: shape.scale.map((value, i) => value * gains[i]),
  };
  const { views } = said.found ?? {};
  const seen = views?.seen && { ...views.seen, data: resample(views.seen.data, views.seen, back, 0) };
  return {
    ...said,
    evidence: { ...said.evidence, shape: { ...found, ...bent } },
    found: { ...said.found, views: views && { ...views, seen } },
  };
}

function straightView(view: View): View {
  const { camera, photo, photoKey } = view;
  if (!camera?.distortion) return view;
  const pinhole = pinholeFor(camera);
  let rgb: Uint8Array | undefined;
  return {
    ...view,
    camera: pinhole,
    photoKey: `${photoKey} ${JSON.stringify({ ...camera, pose: undefined })}`,
    photo: {
      width: photo.width,
      height: photo.height,
      // The scene may have kept all that it needs of this photo.
      get rgb() {
        rgb ??= resample(photo.rgb, photo, { from: camera, to: pinhole });
        return rgb;
      },
    },
  };
}

/** The page draws the matches on the photos as they are. */
function withSeenMatches(said: Said | undefined, { view, partners }: Inquiry): Said | undefined {
  const views = said?.found?.views;
  if (!views?.camera) return said;
  const seenBy = (given: Camera | undefined, working: Camera) => {
    const lens = given?.distortion && [pinholeFor(given), given].map((camera) => resizeCamera(camera, working));
    return <Point extends { x: number; y: number }>(point: Point): Point => {
      const [x, y] = lens ? carry(lens[0], lens[1], point.x, point.y) : [point.x, point.y];
      return { ...point, x, y };
    };
  };
  const own = seenBy(view.camera, views.camera);
  const used: NonNullable<Findings["views"]>["used"] = views.used.map((partner) => {
    const other = seenBy(partners.find(({ name }) => name === partner.name)?.camera, partner.camera);
    return { ...partner, matches: partner.matches.map(({ from, to }) => ({ from: own(from), to: other(to) })) };
  });
  return { ...said, found: { ...said?.found, views: { ...views, used } } };
}
