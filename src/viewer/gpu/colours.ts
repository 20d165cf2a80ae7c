// The colour of each kind of paint. Colours stay in sRGB from the tables to the screen.
import { float, ivec2, max, mix, screenCoordinate, select, vec3 } from "three/tsl";
import {
  CLASS_COLOURS,
  COLOUR_STEPS,
  CORRECT,
  type ColourScale,
  FAINTEST_MASK,
  LIKELY_RIGHT_COVER,
  MISSING,
  type Rgb,
  TOO_FAR,
  TOO_NEAR,
} from "../../export/colour-maps.ts";
import { type Arithmetic, classRule, ErrorClass, FLAG_PROBABILITY } from "../../verdict/classes.ts";
import type { Sent } from "../messages.ts";
import {
  type ErrorUnit,
  FLYING,
  FROM_PREDICTION,
  FROM_SENSOR,
  OUT_OF_RANGE,
  type Paint,
  type PaintOf,
} from "../paint.ts";
import { depthGrid } from "../sample.ts";
import type { Bool, Float, Inputs, Vec2, Vec3 } from "./inputs.ts";
import { flyingOf, normalOf } from "./relief.ts";
import { depthOf, fieldOf, pixelCentre, planeOf, truthOf } from "./values.ts";

/** What every kind of paint is given. */
export interface Surface {
  readonly uv: Vec2;
  readonly photo: Vec3;
  readonly pixelRatio: Float;
}

/** Of the pane, in widths of it: at the rim the light falls at 70° from the view. */
const LIGHT_DISTANCE = 0.18;
const AMBIENT = 0.15;
const CLAY = 0.92;
/** Shading only darkens, and the photo has its own shadows already. */
const PHOTO_GAIN = 1.3;

const colour = ([red, green, blue]: Rgb): Vec3 => vec3(red / 255, green / 255, blue / 255);
const grey = (photo: Vec3): Vec3 => vec3(photo.dot(vec3(0.299, 0.587, 0.114)));

/** Drawn on the screen's pixels, so that they never pass for detail in the map. */
const stripes = ({ pixelRatio }: Surface): Bool =>
  screenCoordinate.x.add(screenCoordinate.y).div(pixelRatio.mul(10)).fract().lessThan(0.5);

const missing = (surface: Surface): Vec3 => select(stripes(surface), colour(MISSING[0]), colour(MISSING[1]));

/** Stripes would drown the samples of a sparse map, so those lie on a dim photo. */
const gap = (surface: Surface, sparse: Bool): Vec3 => select(sparse, grey(surface.photo).mul(0.45), missing(surface));

function onScale(inputs: Inputs<{ scale: ColourScale }>, value: Float): Vec3 {
  const table = inputs.texture(({ scale }, textures) => textures.table(scale.map));
  const position = value
    .sub(inputs.number(({ scale }) => scale.min))
    .div(inputs.number(({ scale }) => scale.max - scale.min));
  const step = position.clamp(0, 1).mul(COLOUR_STEPS - 1);
  return table.load(ivec2(step.round().toInt(), 0)).rgb;
}

function inUnit(unit: Inputs<ErrorUnit>, metres: Float, whole: Float): Float {
  const asPercent = unit.flag((name) => name === "percent");
  return select(asPercent, metres.mul(100).div(whole), metres);
}

function trueErrorOf(inputs: Inputs<Sent<PaintOf<"true-error" | "true-classes">>>, surface: Surface) {
  const truth = truthOf(
    inputs.of((paint) => paint.truth),
    surface.uv,
  );
  const depth = depthOf(inputs.of((paint) => paint.depth)).at(truth.point);
  const unit = inputs.of((paint) => (paint.kind === "true-error" ? paint.unit : paint.threshold.unit));
  return {
    error: inUnit(unit, depth.value.sub(truth.value), depth.value).toVar(),
    orGap: (shown: Vec3) => select(truth.valid.and(depth.valid), shown, gap(surface, truth.sparse)),
  };
}

const SHADER: Arithmetic<Float> = {
  constant: (value) => float(value),
  add: (a, b) => a.add(b),
  ifGreater: (a, b, chosen, otherwise) => select(a.greaterThan(b), chosen, otherwise),
};

type Colourings = { [Kind in Paint["kind"]]: (inputs: Inputs<Sent<PaintOf<Kind>>>, surface: Surface) => Vec3 };

const COLOURS: Colourings = {
  photo: (_, { photo }) => photo,

  masks(inputs, surface) {
    const field = fieldOf(
      inputs.of((paint) => paint.field),
      surface.uv,
    );
    const { under, over } = field.probabilities(inputs.of((paint) => paint.threshold));
    const opacity = inputs.number((paint) => paint.opacity);
    const errorClass = classRule(SHADER, under, over).toVar();
    const is = (wanted: number) => errorClass.equal(wanted);
    // As `maskCover` has it for files.
    const certainty = select(is(ErrorClass.doubtful), under.add(over), max(under, over))
      .sub(FLAG_PROBABILITY)
      .div(1 - FLAG_PROBABILITY);
    const unflagged = select(is(ErrorClass.right), float(LIKELY_RIGHT_COVER), float(0));
    const cover = select(certainty.greaterThan(0), mix(FAINTEST_MASK, 1, certainty), unflagged);
    // The photo pales as the masks grow, or an orange chair would pass for one.
    const photo = mix(surface.photo, grey(surface.photo), opacity);
    const mask = CLASS_COLOURS.map((rgb, wanted): Vec3 => colour(rgb).mul(float(is(wanted)))).reduce((a, b) =>
      a.add(b),
    );
    return select(field.valid, mix(photo, mask, cover.mul(opacity)), mix(photo, missing(surface), opacity));
  },

  risk(inputs, surface) {
    const field = fieldOf(
      inputs.of((paint) => paint.field),
      surface.uv,
    );
    const { under, over } = field.probabilities(inputs.of((paint) => paint.threshold));
    return select(field.valid, onScale(inputs, under.add(over).mul(100)), missing(surface));
  },

  "predicted-error"(inputs, surface) {
    const { depth, valid, relativeError } = fieldOf(
      inputs.of((paint) => paint.field),
      surface.uv,
    );
    const unit = inputs.of((paint) => paint.unit);
    return select(valid, onScale(inputs, inUnit(unit, relativeError.mul(depth), depth)), missing(surface));
  },

  "true-error"(inputs, surface) {
    const { error, orGap } = trueErrorOf(inputs, surface);
    return orGap(onScale(inputs, error));
  },

  "true-classes"(inputs, surface) {
    const { error, orGap } = trueErrorOf(inputs, surface);
    const wrong = error.abs().greaterThan(inputs.number((paint) => paint.threshold.value));
    return orGap(select(wrong, select(error.lessThan(0), colour(TOO_NEAR), colour(TOO_FAR)), colour(CORRECT)));
  },

  depth(inputs, surface) {
    const depth = depthOf(inputs.of((paint) => paint.depth));
    const resized = inputs.flag((paint) => depthGrid(paint.depth) !== paint.depth.values);
    const grid = inputs.size((paint) => depthGrid(paint.depth));
    const point = select(resized, pixelCentre(grid, surface.uv), depth.values.shownPoint(surface.uv)).toVar();
    const { value, valid, clamped } = depth.at(point);
    const shown = select(clamped.and(stripes(surface)), colour(OUT_OF_RANGE), onScale(inputs, value));
    return select(valid, shown, gap(surface, depth.values.sparse));
  },

  closer(inputs, surface) {
    const truth = truthOf(
      inputs.of((paint) => paint.truth),
      surface.uv,
    );
    const [own, other] = (["depth", "other"] as const).map((name) =>
      depthOf(inputs.of((paint) => paint[name])).at(truth.point),
    );
    const gain = other.value.sub(truth.value).abs().sub(own.value.sub(truth.value).abs());
    const unit = inputs.of((paint) => paint.unit);
    const shown = onScale(inputs, inUnit(unit, gain, truth.value));
    return select(truth.valid.and(own.valid).and(other.valid), shown, gap(surface, truth.sparse));
  },

  normals(inputs, surface) {
    const { normal, valid } = normalOf(
      inputs.of((paint) => paint.relief),
      surface.uv,
    );
    return select(valid, normal.mul(0.5).add(0.5), missing(surface));
  },

  relit(inputs, surface) {
    const { normal, valid } = normalOf(
      inputs.of((paint) => paint.relief),
      surface.uv,
    );
    const towardLight = inputs.four(({ light: { u, v } }) => [u - 0.5, 0.5 - v, LIGHT_DISTANCE, 0]).xyz.normalize();
    const shade = mix(AMBIENT, 1, normal.dot(towardLight).max(0));
    const paint = select(
      inputs.flag(({ clay }) => clay),
      vec3(CLAY),
      surface.photo.mul(PHOTO_GAIN),
    );
    return select(valid, paint.mul(shade).min(1), missing(surface));
  },

  flying(inputs, surface) {
    const { flying, valid } = flyingOf(
      inputs.of((paint) => paint.relief),
      surface.uv,
    );
    return select(valid, select(flying, colour(FLYING), grey(surface.photo).mul(0.45)), missing(surface));
  },

  source(inputs, surface) {
    const { value, valid } = planeOf(inputs.of((paint) => paint.source)).nearest(surface.uv);
    return select(valid, mix(colour(FROM_PREDICTION), colour(FROM_SENSOR), value), missing(surface));
  },
};

export function colourOf<Kind extends Paint["kind"]>(
  kind: Kind,
  inputs: Inputs<Sent<PaintOf<Kind>>>,
  on: Surface,
): Vec3 {
  return COLOURS[kind](inputs, on);
}
