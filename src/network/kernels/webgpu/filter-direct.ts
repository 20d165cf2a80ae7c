// The convolution for software adapters, where a barrier is dear and a load is cheap only if all threads share it.
// So all of a workgroup's threads have the same outputs and read the same weights, each for pixels of its own.

import { unroll } from "../../../core/shader.ts";
import type { Tiling } from "./filter-parts.ts";
import { OCTET } from "./packed-weights.ts";

const THREADS = 8;

/** Each thread sums `rows` pixels × `outputs`. */
export function directTiling(rows: number, outputs: number): Tiling {
  return {
    name: `direct${rows}x${outputs}`,
    pixels: rows * THREADS,
    outputs,
    threads: THREADS,
    main: () => main(rows, outputs / OCTET),
  };
}

function main(rows: number, octets: number): string {
  const sum = (r: number, quad: number) => `sums${r}_${quad}`;
  const eachSum = (line: (r: number, quad: number) => string) =>
    unroll(rows, (r) => unroll(2 * octets, (quad) => line(r, quad)));
  const multiply = (quad: number) => `{
    ${unroll(4, (k) => `let weight${k} = unpack(weights[first${quad >> 1} + input + ${k}].${quad % 2 ? "zw" : "xy"});`)}
    ${unroll(rows, (r) => unroll(4, (k) => `${sum(r, quad)} = fma(vec4f(map${r}[${k}]), weight${k}, ${sum(r, quad)});`))}
  }`;
  return `
fn main() {
  let firstPixel = groupId().x * ${rows * THREADS} + i32(localIndex);
  let firstOctet = groupId().y * ${octets};
  ${unroll(rows, (r) => `let corner${r} = windowOf(firstPixel + ${r * THREADS});`)}
  ${unroll(octets, (o) => `let first${o} = weightsOf(firstOctet + ${o});`)}
  ${eachSum((r, quad) => `var ${sum(r, quad)}: vec4f;`)}
  // A CPU divides one thread at a time, so the tap and the quad are counted along.
  var tap = vec2i(0);
  var quad = 0;
  for (var input = 0; input < 4 * uniforms.depth; input += 4) {
    ${unroll(rows, (r) => `let map${r} = readWindow(corner${r}, tap, quad);`)}
    ${unroll(2 * octets, multiply)}
    quad = select(quad + 1, 0, quad + 1 == uniforms.quads);
    tap.x += i32(quad == 0);
    tap = select(tap, vec2i(0, tap.y + 1), tap.x == uniforms.tapColumns);
  }
  var sums = array(${eachSum((r, quad) => `${sum(r, quad)},`)});
  for (var i = 0; i < ${rows * 2 * octets}; i++) {
    finish(firstPixel + i / ${2 * octets} * ${THREADS}, 2 * firstOctet + i % ${2 * octets}, sums[i]);
  }
}`;
}
