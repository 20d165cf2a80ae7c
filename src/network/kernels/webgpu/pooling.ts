// Means and extremes of a map on WebGPU.
import * as tf from "@tensorflow/tfjs-core";
import { runShader } from "../../../core/shader.ts";
import type { Maps, Pooling } from "../kernels.ts";

const THREADS = 64;

const WHOLE_MEAN = `
var<workgroup> parts: array<f32, ${THREADS}>;

fn main() {
  let channel = groupId().x;
  var sum = 0.0;
  for (var pixel = i32(localIndex); pixel < uniforms.pixels; pixel += ${THREADS}) {
    sum += maps[pixel * uniforms.channels + channel];
  }
  parts[localIndex] = sum;
  workgroupBarrier();
  if (localIndex == 0u) {
    for (var i = 1; i < ${THREADS}; i++) { sum += parts[i]; }
    result[channel] = sum / f32(uniforms.pixels);
  }
}`;

/** Each channel has a workgroup. */
export function mean(maps: Maps): Maps {
  const [, height, width, channels] = maps.shape;
  return runShader({
    key: "mean",
    code: () => WHOLE_MEAN,
    inputs: { maps: [maps, 1] },
    uniforms: { pixels: height * width, channels },
    output: [[1, 1, 1, channels], 1],
    threads: THREADS,
    workgroups: [channels],
  });
}

const POOLINGS = ["mean", "greatest", "least"] as const;

const POOL = `
fn main() {
  let pixel = i32(globalId.x);
  if (pixel >= uniforms.width * uniforms.height) { return; }
  let centre = vec2i(pixel % uniforms.width, pixel / uniforms.width);
  let radius = vec2i(uniforms.across, uniforms.down);
  let first = max(centre - radius, vec2i(0));
  let end = min(centre + radius + 1, vec2i(uniforms.width, uniforms.height));
  var pooled = vec3f(0.0, plane[pixel], plane[pixel]);
  for (var y = first.y; y < end.y; y++) {
    for (var x = first.x; x < end.x; x++) {
      let value = plane[y * uniforms.width + x];
      pooled = vec3f(pooled.x + value, max(pooled.y, value), min(pooled.z, value));
    }
  }
  pooled.x /= f32((end.x - first.x) * (end.y - first.y));
  result[pixel] = pooled[uniforms.pooling];
}`;

/** A wider window is pooled along its rows, and then down its columns. */
const WIDEST_AT_ONCE = 9;

export function pool(plane: Maps, side: number, pooling: Pooling): Maps {
  const radius = side >> 1;
  if (side <= WIDEST_AT_ONCE) return poolWithin(plane, radius, radius, pooling);
  return tf.tidy(() => poolWithin(poolWithin(plane, radius, 0, pooling), 0, radius, pooling));
}

function poolWithin(plane: Maps, across: number, down: number, pooling: Pooling): Maps {
  const [, height, width] = plane.shape;
  return runShader({
    key: "pool",
    code: () => POOL,
    inputs: { plane: [plane, 1] },
    uniforms: { width, height, across, down, pooling: POOLINGS.indexOf(pooling) },
    output: [plane.shape, 1],
    threads: THREADS,
    workgroups: [Math.ceil(plane.size / THREADS)],
  });
}
