// A formula on WebGPU, as one shader.
import { runShader } from "../../../core/shader.ts";
import { type FormulaStep, formulaOf, type Operator, type Term } from "../formula.ts";
import type { Maps } from "../kernels.ts";

const THREADS = 64;

/** WGSL leaves the result open where `exp` overflows, and some drivers' `tanh` then gives NaN. */
const OPERATORS: Record<Operator, (a: string, b: string) => string> = {
  add: (a, b) => `${a} + ${b}`,
  sub: (a, b) => `${a} - ${b}`,
  mul: (a, b) => `${a} * ${b}`,
  min: (a, b) => `min(${a}, ${b})`,
  abs: (a) => `abs(${a})`,
  exp: (a) => `exp(min(${a}, 80.0))`,
  log: (a) => `log(${a})`,
  tanh: (a) => `tanh(clamp(${a}, -15.0, 15.0))`,
  sigmoid: (a) => `1.0 / (1.0 + exp(min(-${a}, 80.0)))`,
};

export function compute(terms: readonly Term[]): Maps {
  const { inputs, steps, outputs, shape } = formulaOf(terms);
  const pixels = shape[1] * shape[2];
  const expressionOf = (step: FormulaStep) => {
    if ("constant" in step) return `f32(${step.constant})`;
    if ("operator" in step) return OPERATORS[step.operator](`t${step.operands[0]}`, `t${step.operands[1]}`);
    const { size, shape } = inputs[step.input];
    return `maps${step.input}[pixel * ${size === shape[3] ? 0 : shape[3]} + ${step.channel}]`;
  };
  const code = `
fn main() {
  let pixel = i32(globalId.x);
  if (pixel >= uniforms.pixels) { return; }
  ${steps.map((step, i) => `let t${i} = ${expressionOf(step)};`).join("\n")}
  ${outputs.map((step, channel) => `result[pixel * ${outputs.length} + ${channel}] = t${step};`).join("\n")}
}`;
  return runShader({
    key: code,
    code: () => code,
    inputs: Object.fromEntries(inputs.map((maps, i) => [`maps${i}`, [maps, 1]])),
    uniforms: { pixels },
    output: [shape, 1],
    threads: THREADS,
    workgroups: [Math.ceil(pixels / THREADS)],
  });
}
