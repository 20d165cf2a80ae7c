// softmax(Q Kᵀ) V in one dispatch. The softmax runs along with the keys, so the scores are never stored.

import { runShader, unroll } from "../../../core/shader.ts";
import type { Maps } from "../kernels.ts";
import { stockKernels } from "../stock.ts";

export interface AttentionTiling {
  readonly name: string;
  /** For each workgroup. */
  readonly queries: number;
  readonly threads: number;
  /** For a head of this many quads, of four channels. */
  main(quads: number): string;
}

/** Every DINOv2 has heads of 64 channels, whose tiles just fit the least workgroup memory that WebGPU promises. */
const WIDEST_HEAD = 64;
const LOWEST = "-1.0e30";

export function attend(tokens: Maps, heads: number, tiling: AttentionTiling): Maps {
  const [, , count, channels] = tokens.shape;
  const size = channels / 3 / heads;
  if (size % 4 !== 0 || size > WIDEST_HEAD) return stockKernels.attend(tokens, heads);
  const quads = size / 4;
  const places = `
/** Where this head's part of a token starts: 0 for its query, 1 for its key and 2 for its value. */
fn partOf(token: i32, part: i32) -> i32 {
  return ((min(token, uniforms.count - 1) * 3 + part) * uniforms.heads + groupId().y) * ${quads};
}
fn write(token: i32, quad: i32, values: vec4f) {
  if (token < uniforms.count && quad < ${quads}) {
    result[(token * uniforms.heads + groupId().y) * ${quads} + quad] = values;
  }
}`;
  return runShader({
    key: `attend_${tiling.name}_${quads}`,
    code: () => places + tiling.main(quads),
    inputs: { tokens: [tokens, 4] },
    uniforms: { count, heads },
    output: [[1, 1, count, channels / 3], 4],
    threads: tiling.threads,
    workgroups: [Math.ceil(count / tiling.queries), heads],
  });
}

/**
 * For hardware: 16 queries against 32 keys at a time, in workgroup memory. Each of 8 × 8 threads scores 2 queries
 * against 4 keys, and then sums an eighth of those queries' channels.
 */
export const SHARED_ATTENTION: AttentionTiling = {
  name: "shared",
  queries: 16,
  threads: 64,
  main(quads) {
    const stride = quads + 1;
    const owned = Math.ceil(quads / 8);
    const stage = (tile: string, rows: number, first: string, part: number) => `
    for (var i = thread; i < ${rows * quads}; i += 64) {
      ${tile}[i / ${quads} * ${stride} + i % ${quads}] = tokens[partOf(${first} + i32(i / ${quads}), ${part}) + i32(i % ${quads})];
    }`;
    const both = (line: (r: number) => string) => unroll(2, line);
    return `
var<workgroup> queries: array<vec4f, ${16 * stride}>;
/** The keys, and then their values. */
var<workgroup> others: array<vec4f, ${32 * stride}>;
var<workgroup> peaks: array<f32, 16 * 9>;
var<workgroup> shares: array<vec4f, 16 * 9>;

fn main() {
  let thread = localIndex % 64;
  let column = thread % 8;
  let firstQuery = groupId().x * 16;
  ${both((r) => `let row${r} = thread / 8 + ${8 * r}; var peak${r} = ${LOWEST}; var total${r} = 0.0;`)}
  ${both((r) => unroll(owned, (q) => `var sums${r}_${q}: vec4f;`))}
  ${stage("queries", 16, "firstQuery", 0)}
  for (var start = 0; start < uniforms.count; start += 32) {
    ${stage("others", 32, "start", 1)}
    workgroupBarrier();
    ${both((r) => `var scores${r} = vec4f(0.0);`)}
    for (var quad = 0u; quad < ${quads}; quad++) {
      let keys = mat4x4f(${unroll(4, (k) => `others[(column + ${8 * k}) * ${stride} + quad]`, ", ")});
      ${both((r) => `scores${r} += queries[row${r} * ${stride} + quad] * keys;`)}
    }
    // A key past the end repeats the last, so it cannot raise the peak.
    ${both((r) => `peaks[row${r} * 9 + column] = max(max(scores${r}.x, scores${r}.y), max(scores${r}.z, scores${r}.w));`)}
    workgroupBarrier();
    ${stage("others", 32, "start", 2)}
    let real = start + i32(column) + vec4i(0, 8, 16, 24) < vec4i(uniforms.count);
    ${both(
      (r) => `{
      var peak = peak${r};
      for (var i = 0u; i < 8; i++) { peak = max(peak, peaks[row${r} * 9 + i]); }
      let fade = exp(peak${r} - peak);
      peak${r} = peak;
      total${r} *= fade;
      ${unroll(owned, (q) => `sums${r}_${q} *= fade;`)}
      shares[row${r} * 9 + column] = select(vec4f(0.0), exp(scores${r} - peak), real);
    }`,
    )}
    workgroupBarrier();
    for (var i = 0u; i < 8; i++) {
      ${both((r) => `let share${r} = shares[row${r} * 9 + i]; total${r} += dot(share${r}, vec4f(1.0));`)}
      ${unroll(
        owned,
        (q) => `{
        let quad = min(column + ${8 * q}, ${quads - 1});
        let values = mat4x4f(${unroll(4, (k) => `others[(i + ${8 * k}) * ${stride} + quad]`, ", ")});
        ${both((r) => `sums${r}_${q} += values * share${r};`)}
      }`,
      )}
    }
    workgroupBarrier();
  }
  ${both((r) => unroll(owned, (q) => `write(firstQuery + i32(row${r}), i32(column) + ${8 * q}, sums${r}_${q} / total${r});`))}
}`;
  },
};

/** For software adapters: each thread keeps `rows` whole queries, and all threads read the same key. */
export function directAttention(rows: number): AttentionTiling {
  const threads = 8;
  const each = (line: (r: number) => string) => unroll(rows, line);
  const main = (quads: number) => `
fn main() {
  let firstQuery = groupId().x * ${rows * threads} + i32(localIndex);
  ${each((r) => `let row${r} = firstQuery + ${r * threads}; var peak${r} = ${LOWEST}; var total${r} = 0.0;`)}
  ${each((r) => unroll(quads, (q) => `let query${r}_${q} = tokens[partOf(row${r}, 0) + ${q}]; var sums${r}_${q}: vec4f;`))}
  for (var token = 0; token < uniforms.count; token++) {
    ${each((r) => `var products${r} = vec4f(0.0);`)}
    ${unroll(
      quads,
      (q) => `{
      let key = tokens[partOf(token, 1) + ${q}];
      ${each((r) => `products${r} = fma(query${r}_${q}, key, products${r});`)}
    }`,
    )}
    ${each(
      (r) => `
    let score${r} = dot(products${r}, vec4f(1.0));
    let fade${r} = exp(min(peak${r} - score${r}, 0.0));
    peak${r} = max(peak${r}, score${r});
    let share${r} = exp(score${r} - peak${r});
    total${r} = total${r} * fade${r} + share${r};
    // The peak seldom rises after the first few keys.
    if (fade${r} < 1.0) { ${unroll(quads, (q) => `sums${r}_${q} *= fade${r};`)} }`,
    )}
    ${unroll(
      quads,
      (q) => `{
      let value = tokens[partOf(token, 2) + ${q}];
      ${each((r) => `sums${r}_${q} = fma(vec4f(share${r}), value, sums${r}_${q});`)}
    }`,
    )}
  }
  var sums = array(${each((r) => unroll(quads, (q) => `sums${r}_${q} / total${r},`))});
  for (var i = 0; i < ${rows * quads}; i++) { write(firstQuery + i / ${quads} * ${threads}, i % ${quads}, sums[i]); }
}`;
  return { name: `direct${rows}`, queries: rows * threads, threads, main };
}
