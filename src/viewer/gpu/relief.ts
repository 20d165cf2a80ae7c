// A depth map's fine shape, for every pixel: its normals, its shading and its flying pixels.
import { float, max, min, select, vec2, vec3 } from "three/tsl";
import { fitWithin } from "../../core/resample.ts";
import { CREASE, largestStep, SURFACE_SIDE } from "../../geometry/surface.ts";
import type { Sent } from "../messages.ts";
import type { Relief } from "../paint.ts";
import type { Bool, Float, Inputs, Vec2, Vec3 } from "./inputs.ts";
import { bentRay, depthOf, pinholeOf, pixelCentre, type Value } from "./values.ts";

/** The pixel of `grid` that holds `uv`, and its two neighbours along each axis. Those beyond the border are not valid. */
function crossAt(inputs: Inputs<Sent<Relief>>, grid: Vec2, uv: Vec2) {
  const { values, calibrated, factor } = depthOf(inputs.of((relief) => relief.depth));
  const centre = pixelCentre(grid, uv).toVar();
  const at = (point: Vec2): Value => {
    const stored = values.nearest(point);
    const value = calibrated(stored.value).value.mul(factor(point)).toVar();
    const inside = point
      .greaterThan(vec2(0))
      .all()
      .and(point.lessThan(vec2(1)).all());
    return { value, valid: stored.valid.and(inside).and(value.greaterThan(0)).toVar() };
  };
  const pairs = [vec2(1, 0), vec2(0, 1)].map((axis) => [
    at(centre.sub(axis.div(grid))),
    at(centre.add(axis.div(grid))),
  ]);
  return { centre, own: at(centre), pairs };
}

/** As `forEachNormal` has it for files. */
export function normalOf(inputs: Inputs<Sent<Relief>>, uv: Vec2): { normal: Vec3; valid: Bool } {
  const grid = inputs.size(({ depth }, textures) => textures.plane(depth.values).image);
  const { centre, own, pairs } = crossAt(inputs, grid, uv);
  const inverse = ({ value }: Value): Float => max(value, 1e-9).reciprocal();
  const [across, down] = pairs.map(([before, after]) => {
    const [first, second] = [inverse(own).sub(inverse(before)).toVar(), inverse(after).sub(inverse(own)).toVar()];
    const gentler = select(first.abs().lessThan(second.abs()), first, second);
    const isSmooth = first.sub(second).abs().lessThan(inverse(own).mul(CREASE));
    const ofBoth = select(isSmooth, first.add(second).div(2), gentler);
    return select(before.valid, select(after.valid, ofBoth, first), select(after.valid, second, float(0)));
  });
  const { ray, byU, byV, isSeen } = rayAt(inputs, centre);
  const slopes = vec2(across, down).mul(grid).toVar();
  const tilt = vec2(slopes.x.mul(byV.y).sub(slopes.y.mul(byU.y)), slopes.y.mul(byU.x).sub(slopes.x.mul(byV.x)))
    .div(byU.x.mul(byV.y).sub(byV.x.mul(byU.y)))
    .toVar();
  const facing = inverse(own).sub(tilt.dot(ray));
  return { normal: vec3(tilt.mul(vec2(-1, 1)), facing).normalize(), valid: own.valid.and(isSeen) };
}

/** As `bentRay`, for any lens. */
function rayAt(inputs: Inputs<Sent<Relief>>, uv: Vec2) {
  const lens = pinholeOf(inputs);
  const bent = bentRay(inputs, uv);
  const distorts = inputs.flag(({ rays }) => rays !== undefined);
  const either = (ofBent: Vec2, ofPinhole: Vec2): Vec2 => select(distorts, ofBent, ofPinhole).toVar();
  return {
    ray: either(bent.ray, uv.mul(lens.xy).sub(lens.zw)),
    byU: either(bent.byU, vec2(lens.x, 0)),
    byV: either(bent.byV, vec2(0, lens.y)),
    isSeen: bent.isSeen,
  };
}

/** Between its neighbours and on the surface of neither, as `../surfaces.ts` has it for the cloud. */
export function flyingOf(inputs: Inputs<Sent<Relief>>, uv: Vec2): { flying: Bool; valid: Bool } {
  const gridOf = ({ depth }: Sent<Relief>) => fitWithin(depth.values, SURFACE_SIDE);
  const { own, pairs } = crossAt(inputs, inputs.size(gridOf), uv);
  const step = inputs.number((relief) => largestStep(relief.camera, gridOf(relief))).mul(own.value);
  const [across, down] = pairs.map(([before, after]) =>
    min(before.value, after.value)
      .lessThan(own.value.sub(step))
      .and(max(before.value, after.value).greaterThan(own.value.add(step)))
      .and(before.valid)
      .and(after.valid),
  );
  return { flying: across.or(down), valid: own.valid };
}
