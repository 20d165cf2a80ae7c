// Works out a formula, a term at a time for a run of pixels.
import { boundedExp, log, sigmoid } from "../../../../core/simd/assembly/maths";
import { FORMULA_PIXELS, JOB_AT, Operator } from "../layout";

const TERM_BYTES = FORMULA_PIXELS * 4;

@unmanaged
class Computation {
  job: i32;
  /** Four words each: the operator, two earlier terms, and a constant. To read or write: an address, a stride and a term. */
  steps: usize;
  count: i32;
  pixels: i32;
  /** Room for every step's term, for each thread. */
  terms: usize;
}

export function compute(task: i32, thread: i32): void {
  const job = changetype<Computation>(JOB_AT);
  const first = task * FORMULA_PIXELS;
  const pixels = min(job.pixels - first, FORMULA_PIXELS);
  const terms = job.terms + thread * job.count * TERM_BYTES;
  for (let index = 0; index < job.count; index++) {
    const step = job.steps + 16 * index;
    const operator = load<Operator>(step);
    const a = load<i32>(step, 4);
    const b = load<i32>(step, 8);
    const out = terms + index * TERM_BYTES;
    if (operator === Operator.constant) {
      for (let at = 0; at < TERM_BYTES; at += 16) v128.store(out + at, v128.load32_splat(step, 12));
    } else if (operator === Operator.read) {
      for (let i = 0; i < pixels; i++) store<f32>(out + 4 * i, load<f32>(a + (first + i) * b));
    } else if (operator === Operator.write) {
      const term = terms + load<i32>(step, 12) * TERM_BYTES;
      for (let i = 0; i < pixels; i++) store<f32>(a + (first + i) * b, load<f32>(term + 4 * i));
    } else {
      applyToAll(operator, terms + a * TERM_BYTES, terms + b * TERM_BYTES, out, 4 * pixels);
    }
  }
}

function applyToAll(operator: Operator, first: usize, second: usize, out: usize, bytes: i32): void {
  for (let at = 0; at < bytes; at += 16) {
    const a = v128.load(first + at);
    const b = v128.load(second + at);
    let result = a;
    if (operator === Operator.add) result = f32x4.add(a, b);
    else if (operator === Operator.sub) result = f32x4.sub(a, b);
    else if (operator === Operator.mul) result = f32x4.mul(a, b);
    else if (operator === Operator.min) result = f32x4.pmin(a, b);
    else if (operator === Operator.abs) result = f32x4.abs(a);
    else if (operator === Operator.exp) result = boundedExp(a);
    else if (operator === Operator.log) result = log(a);
    else if (operator === Operator.sigmoid) result = sigmoid(a);
    else result = f32x4.sub(f32x4.mul(sigmoid(f32x4.add(a, a)), f32x4.splat(2)), f32x4.splat(1));
    v128.store(out + at, result);
  }
}
