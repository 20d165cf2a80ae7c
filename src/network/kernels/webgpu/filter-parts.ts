// The WGSL that both convolutions share. Each is a matrix product: pixels × (taps · inputs) times that × outputs.
// Inputs are counted in quads, of four channels, and outputs in octets.

import { unroll } from "../../../core/shader.ts";
import { type Activation, LEAK } from "../kernels.ts";

export interface FilterVariant {
  /** 1×1 with no stride. */
  readonly dense: boolean;
  /** Four divides both channel counts, so maps are read and written in fours. */
  readonly aligned: boolean;
}

export const ACTIVATION_CODES: Record<Activation, number> = { linear: 0, relu: 1, leaky: 2, gelu: 3 };

const DENSE_WINDOW = `
fn windowOf(pixel: i32) -> vec2i { return vec2i(min(pixel, uniforms.pixels - 1), 0); }
fn readWindow(corner: vec2i, tap: vec2i, quad: i32) -> vec4f { return readQuad(corner.x, quad); }`;

const SPATIAL_WINDOW = `
fn windowOf(pixel: i32) -> vec2i {
  let centre = vec2i(pixel % uniforms.outWidth, pixel / uniforms.outWidth) * uniforms.stride;
  return centre - vec2i(uniforms.tapColumns, uniforms.tapRows) / 2;
}
fn readWindow(corner: vec2i, tap: vec2i, quad: i32) -> vec4f {
  let at = corner + tap;
  let inside = clamp(at, vec2i(0), vec2i(uniforms.width, uniforms.height) - 1);
  return select(vec4f(0.0), readQuad(inside.y * uniforms.width + inside.x, quad), all(at == inside));
}`;

const ALIGNED_MAPS = `
fn readQuad(pixel: i32, quad: i32) -> vec4f { return maps[pixel * uniforms.quads + quad]; }
fn writeQuad(pixel: i32, quad: i32, sums: vec4f) {
  let at = pixel * (uniforms.outputs / 4) + quad;
  var values = sums;
  if (uniforms.hasResidual != 0) { values += residual[at]; }
  values = activate(values);
  if (uniforms.hasSkip != 0) { values += residual[at]; }
  result[at] = values;
}`;

const UNALIGNED_MAPS = `
fn readQuad(pixel: i32, quad: i32) -> vec4f {
  let channels = 4 * quad + vec4i(0, 1, 2, 3);
  let at = pixel * uniforms.inputs + min(channels, vec4i(uniforms.inputs - 1));
  return select(vec4f(0.0), vec4f(${unroll(4, (i) => `maps[at[${i}]]`, ", ")}), channels < vec4i(uniforms.inputs));
}
fn writeQuad(pixel: i32, quad: i32, sums: vec4f) {
  for (var i = 0; i < min(4, uniforms.outputs - 4 * quad); i++) {
    let at = pixel * uniforms.outputs + 4 * quad + i;
    var value = sums[i];
    if (uniforms.hasResidual != 0) { value += residual[at]; }
    value = activate(vec4f(value)).x;
    if (uniforms.hasSkip != 0) { value += residual[at]; }
    result[at] = value;
  }
}`;

/** The error function in GELU is Abramowitz and Stegun's 7.1.26, good to 1.5 × 10⁻⁷. */
const COMMON = `
fn activate(x: vec4f) -> vec4f {
  if (uniforms.activation == ${ACTIVATION_CODES.gelu}) {
    let t = 1.0 / (1.0 + ${0.3275911 * Math.SQRT1_2} * abs(x));
    let series = ((((1.061405429 * t - 1.453152027) * t + 1.421413741) * t - 0.284496736) * t + 0.254829592) * t;
    return max(x, vec4f(0.0)) - 0.5 * abs(x) * series * exp(-0.5 * x * x);
  }
  let leak = select(0.0, ${LEAK}, uniforms.activation == ${ACTIVATION_CODES.leaky});
  return select(max(x, leak * x), x, uniforms.activation == ${ACTIVATION_CODES.linear});
}
fn finish(pixel: i32, quad: i32, sums: vec4f) {
  if (pixel < uniforms.pixels && 4 * quad < uniforms.outputs) {
    writeQuad(pixel, quad, sums * affine[2 * quad] + affine[2 * quad + 1]);
  }
}
fn unpack(pair: vec2i) -> vec4f {
  return vec4f(unpack2x16float(bitcast<u32>(pair.x)), unpack2x16float(bitcast<u32>(pair.y)));
}
/** Where an octet's weights start. A tile that overhangs the outputs repeats the last. */
fn weightsOf(octet: i32) -> i32 { return min(octet, (uniforms.outputs - 1) / 8) * 4 * uniforms.depth; }`;

export function filterParts({ dense, aligned }: FilterVariant): string {
  return [COMMON, aligned ? ALIGNED_MAPS : UNALIGNED_MAPS, dense ? DENSE_WINDOW : SPATIAL_WINDOW].join("\n");
}

/** How a convolution is cut into workgroups. */
export interface Tiling {
  readonly name: string;
  readonly pixels: number;
  readonly outputs: number;
  readonly threads: number;
  main(variant: FilterVariant): string;
}
