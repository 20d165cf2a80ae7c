// Turns a network's weights over, which would be most of the time that it takes to load.
import { FOLD, FOLD_DOTS, FOLD_FROM, FOLD_GAINS, FOLD_OFFSETS, FOLD_SCALES, FOLD_TO } from "../layout";

const ROW = 4 * FOLD;

export function foldTile(): void {
  for (let output = 0; output < ROW; output += 16) {
    const scales = v128.load(output, FOLD_SCALES);
    let dots = f32x4.splat(0);
    for (let input = 0; input < ROW; input += 16) {
      const from = FOLD_FROM + output * FOLD + input;
      const low = v128.shuffle<f32>(v128.load(from), v128.load(from, ROW), 0, 4, 1, 5);
      const high = v128.shuffle<f32>(v128.load(from), v128.load(from, ROW), 2, 6, 3, 7);
      const nextLow = v128.shuffle<f32>(v128.load(from, 2 * ROW), v128.load(from, 3 * ROW), 0, 4, 1, 5);
      const nextHigh = v128.shuffle<f32>(v128.load(from, 2 * ROW), v128.load(from, 3 * ROW), 2, 6, 3, 7);
      const first = foldFour(v128.shuffle<f32>(low, nextLow, 0, 1, 4, 5), scales, input, output);
      const second = foldFour(v128.shuffle<f32>(low, nextLow, 2, 3, 6, 7), scales, input + 4, output);
      const third = foldFour(v128.shuffle<f32>(high, nextHigh, 0, 1, 4, 5), scales, input + 8, output);
      const fourth = foldFour(v128.shuffle<f32>(high, nextHigh, 2, 3, 6, 7), scales, input + 12, output);
      dots = f32x4.add(dots, f32x4.add(f32x4.add(first, second), f32x4.add(third, fourth)));
    }
    v128.store(output, dots, FOLD_DOTS);
  }
}

/** Stores one input's weights for four outputs, and gives what its offset adds to them. */
function foldFour(weights: v128, scales: v128, input: i32, output: i32): v128 {
  const scaled = f32x4.mul(weights, scales);
  v128.store(input * FOLD + output, f32x4.mul(scaled, v128.load32_splat(input, FOLD_GAINS)), FOLD_TO);
  return f32x4.mul(scaled, v128.load32_splat(input, FOLD_OFFSETS));
}
