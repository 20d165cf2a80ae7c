// The kernels in tfjs's own operations.
import * as tf from "@tensorflow/tfjs-core";
import { formulaOf, type Operator } from "./formula.ts";
import { type Activation, joinedShape, type Kernels, LEAK, type Maps, NORM_EPSILON } from "./kernels.ts";

/** tfjs's own kernels, on any backend: the reference that the tuned ones are tested and timed against. */
export const stockKernels: Kernels = {
  createFilter({ kernel, shape, bias: biases, stride }) {
    const [rows, columns, inputs, outputs] = shape;
    const dense = rows === 1 && columns === 1 && stride === 1;
    const filter = tf.keep(tf.tensor(kernel.slice(), dense ? [inputs, outputs] : [...shape]));
    const bias = tf.keep(tf.tensor1d(biases));
    const convolve = (x: Maps): Maps => {
      if (!dense) return tf.fused.conv2d({ x, filter: filter as tf.Tensor4D, bias, strides: stride, pad: rows >> 1 });
      const product = tf.fused.matMul({ a: tf.reshape(x, [-1, inputs]), b: filter, bias });
      return tf.reshape(product, [1, x.shape[1], x.shape[2], outputs]);
    };
    return {
      shape,
      apply: (inputs, { residual, skip, activation = "linear" } = {}) =>
        tf.tidy(() => {
          const convolved = convolve(join(inputs));
          const activated = ACTIVATIONS[activation](residual ? tf.add(convolved, residual) : convolved);
          return skip ? tf.add<Maps>(activated, skip) : activated;
        }),
      dispose: () => tf.dispose([filter, bias]),
    };
  },

  standardise: (maps) =>
    tf.tidy(() => {
      const centred = tf.sub(maps, tf.mean(maps, 3, true));
      const variance = tf.mean(tf.mul(centred, centred), 3, true);
      return tf.mul<Maps>(centred, tf.rsqrt(tf.add(variance, NORM_EPSILON)));
    }),

  attend: (tokens, heads) =>
    tf.tidy(() => {
      const [, , count, channels] = tokens.shape;
      const byHead = tf.transpose(tf.reshape(tokens, [count, 3, heads, -1]), [1, 2, 0, 3]);
      const [queries, keys, values] = tf.unstack(byHead);
      const mixed = tf.matMul(tf.softmax(tf.matMul(queries, keys, false, true)), values);
      return tf.reshape<tf.Rank.R4>(tf.transpose(mixed, [1, 0, 2]), [1, 1, count, channels / 3]);
    }),

  compute: (terms) =>
    tf.tidy(() => {
      const { inputs, steps, outputs, shape } = formulaOf(terms);
      const values: tf.Tensor[] = [];
      for (const step of steps) {
        if ("constant" in step) values.push(tf.scalar(step.constant));
        else if ("input" in step) values.push(tf.slice(inputs[step.input], [0, 0, 0, step.channel], [-1, -1, -1, 1]));
        else values.push(OPERATORS[step.operator](values[step.operands[0]], values[step.operands[1]]));
      }
      return join(outputs.map((output) => tf.broadcastTo<tf.Rank.R4>(values[output], [1, shape[1], shape[2], 1])));
    }),

  mean: (maps) => tf.mean(maps, [1, 2], true),

  pool: (plane, side, pooling) =>
    tf.tidy(() => {
      if (pooling === "mean") return tf.avgPool(plane, side, 1, "same");
      if (pooling === "greatest") return tf.maxPool(plane, side, 1, "same");
      return tf.neg(tf.maxPool(tf.neg(plane), side, 1, "same"));
    }),
};

/** A filter's inputs as one. */
export function join(inputs: readonly Maps[]): Maps {
  if (inputs.length === 1) return inputs[0];
  const [, height, width] = joinedShape(inputs);
  const enlarged = (maps: Maps) => tf.image.resizeNearestNeighbor(maps, [height, width], false, true);
  return tf.tidy(() =>
    tf.concat(
      inputs.map((maps) => (maps.shape[1] === height ? maps : enlarged(maps))),
      3,
    ),
  );
}

const OPERATORS: Record<Operator, (a: tf.Tensor, b: tf.Tensor) => tf.Tensor> = {
  add: (a, b) => tf.add(a, b),
  sub: (a, b) => tf.sub(a, b),
  mul: (a, b) => tf.mul(a, b),
  min: (a, b) => tf.minimum(a, b),
  abs: (a) => tf.abs(a),
  exp: (a) => tf.exp(a),
  log: (a) => tf.log(a),
  tanh: (a) => tf.tanh(a),
  sigmoid: (a) => tf.sigmoid(a),
};

const ACTIVATIONS: Record<Activation, (x: Maps) => Maps> = {
  linear: (x) => x,
  relu: (x) => tf.relu(x),
  leaky: (x) => tf.leakyRelu(x, LEAK),
  gelu: (x) => tf.mul(tf.mul(x, 0.5), tf.add(tf.erf(tf.mul(x, Math.SQRT1_2)), 1)),
};
