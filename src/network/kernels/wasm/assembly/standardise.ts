// The layer norm.

import { multiplyAdd } from "../../../../core/simd/assembly/maths";
import { JOB_AT } from "../layout";
import { sumOfLanes } from "./maths";

@unmanaged
class Standardisation {
  job: i32;
  /** Changed in place. */
  values: usize;
  rows: i32;
  channels: i32;
  taskRows: i32;
  epsilon: f32;
}

export function standardise(task: i32): void {
  const job = changetype<Standardisation>(JOB_AT);
  const end = min((task + 1) * job.taskRows, job.rows);
  for (let row = task * job.taskRows; row < end; row++) {
    standardiseRow(job.values + row * job.channels * 4, job.channels, job.epsilon);
  }
}

function standardiseRow(start: usize, channels: i32, epsilon: f32): void {
  const end = start + channels * 4;
  const tail = start + (channels & ~3) * 4;

  let sums = f32x4.splat(0);
  for (let at = start; at < tail; at += 16) sums = f32x4.add(sums, v128.load(at));
  let mean = sumOfLanes(sums);
  for (let at = tail; at < end; at += 4) mean += load<f32>(at);
  mean /= <f32>channels;

  const means = f32x4.splat(mean);
  sums = f32x4.splat(0);
  for (let at = start; at < tail; at += 16) {
    const centred = f32x4.sub(v128.load(at), means);
    sums = multiplyAdd(centred, centred, sums);
  }
  let squares = sumOfLanes(sums);
  for (let at = tail; at < end; at += 4) squares += (load<f32>(at) - mean) * (load<f32>(at) - mean);

  const factor = <f32>1 / sqrt<f32>(squares / <f32>channels + epsilon);
  const factors = f32x4.splat(factor);
  for (let at = start; at < tail; at += 16) v128.store(at, f32x4.mul(f32x4.sub(v128.load(at), means), factors));
  for (let at = tail; at < end; at += 4) store<f32>(at, (load<f32>(at) - mean) * factor);
}
