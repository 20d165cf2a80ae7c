import * as tf from "@tensorflow/tfjs-core";

/** Past the size below which the WebGPU backend hands work to the CPU. */
const SIDE = 40;

/**
 * Throws unless the current backend gets a product, a convolution and an element-wise step right.
 * A faulty driver tends to return zeros and no error, which would read as "this depth is correct".
 */
export async function checkKnownAnswer(): Promise<void> {
  const ramp = Float32Array.from({ length: SIDE * SIDE }, (_, i) => (i % SIDE) + 1);
  const result = tf.tidy(() => {
    const x = tf.tensor2d(ramp, [SIDE, SIDE]);
    const product = tf.reshape<tf.Rank.R4>(tf.matMul(x, x), [1, SIDE, 1, SIDE]);
    return tf.sub(tf.conv2d(product, tf.reshape<tf.Rank.R4>(x, [1, 1, SIDE, SIDE]), 1, "same"), 1000);
  });
  const values = await result.data().finally(() => result.dispose());
  // Every row of x is 1 … SIDE, so each product with x multiplies by that row's sum.
  const factor = ((SIDE * (SIDE + 1)) / 2) ** 2;
  const right = ramp.every((value, i) => Math.abs(values[i] / (value * factor - 1000) - 1) < 1e-4);
  if (!right) throw new Error("it gave a wrong answer to a known sum");
}
