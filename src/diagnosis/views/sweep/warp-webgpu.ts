import type { WebGPUBackend, WebGPUProgram } from "@tensorflow/tfjs-backend-webgpu";
import * as tf from "@tensorflow/tfjs-core";
import { BORDER_SLACK, NEAREST, OFFSETS, PIXELS_PER_CELL } from "./settings.ts";
import { MOMENTS, type Warp } from "./warp.ts";

const WORKGROUP = 64;

/** One thread for each cell and step. Sizes arrive as uniforms, so one pipeline serves every photo. */
const SHADER = `
fn partnerAt(point: vec2f, last: vec2f) -> f32 {
  let corner = min(floor(point), last - 1.0);
  let width = uniforms.partnerShape[1];
  let at = i32(corner.y) * width + i32(corner.x);
  let fraction = point - corner;
  let upper = mix(partner[at], partner[at + 1], fraction.x);
  let lower = mix(partner[at + width], partner[at + width + 1], fraction.x);
  return mix(upper, lower, fraction.y);
}

fn main(index: i32) {
  if (index >= uniforms.size) { return; }
  let width = uniforms.viewShape[1];
  let cell = index / ${OFFSETS.length};
  let columns = width / ${PIXELS_PER_CELL};
  let corner = vec2i(cell % columns, cell / columns) * ${PIXELS_PER_CELL};
  let factor = exp(-offsets[index % ${OFFSETS.length}]);
  let last = vec2f(uniforms.partnerShape.yx - 1);
  var sums = vec4f(0.0);
  for (var y = corner.y; y < corner.y + ${PIXELS_PER_CELL}; y++) {
    for (var x = corner.x; x < corner.x + ${PIXELS_PER_CELL}; x++) {
      let pixel = vec4f(f32(x), f32(y), 1.0, inverseDepth[y * width + x] * factor);
      let z = dot(uniforms.toZ, pixel);
      let point = vec2f(dot(uniforms.toX, pixel), dot(uniforms.toY, pixel)) / max(z, ${NEAREST});
      let inside = clamp(point, vec2f(0.0), last);
      let warped = partnerAt(inside, last);
      let seen = z > ${NEAREST} && distance(inside, point) < ${BORDER_SLACK};
      sums += vec4f(warped, warped * warped, warped * view[y * width + x], f32(seen));
    }
  }
  setOutputAtIndex(index, sums / ${PIXELS_PER_CELL ** 2}.0);
}`;

/** `warpMoments` as one kernel. WebGPU must be the current backend. */
export async function warpMomentsOnGpu({ view, partner, inverseDepth, projection }: Warp): Promise<Float32Array> {
  const threads = (view.data.length / PIXELS_PER_CELL ** 2) * OFFSETS.length;
  const program: WebGPUProgram = {
    shaderKey: "planeSweep",
    variableNames: ["view", "partner", "inverseDepth", "offsets"],
    variableComponents: [1, 1, 1, 1],
    uniforms: "toX: vec4f, toY: vec4f, toZ: vec4f,",
    outputShape: [threads, MOMENTS],
    outputComponent: MOMENTS,
    size: true,
    workgroupSize: [WORKGROUP, 1, 1],
    dispatchLayout: { x: [0, 1] },
    dispatch: [Math.ceil(threads / WORKGROUP), 1, 1],
    getUserCode: () => SHADER,
  };
  const moments = tf.tidy(() => {
    const inputs = [
      tf.tensor2d(view.data, [view.height, view.width]),
      tf.tensor2d(partner.data, [partner.height, partner.width]),
      tf.tensor1d(inverseDepth),
      tf.tensor1d(new Float32Array(OFFSETS)),
    ];
    const rows = [0, 4, 8].map((start) => ({ type: "float32", data: projection.slice(start, start + 4) }));
    const output = (tf.backend() as WebGPUBackend).runWebGPUProgram(program, inputs, "float32", rows);
    return tf.engine().makeTensorFromTensorInfo(output);
  });
  return moments.data<"float32">().finally(() => moments.dispose());
}
