// Moves maps into some channels of others, or out of them.
import { JOB_AT } from "../layout";

/** Strides are in floats. */
@unmanaged
class Copy {
  job: i32;
  source: usize;
  sourcePixel: i32;
  sourceRow: i32;
  target: usize;
  targetPixel: i32;
  targetRow: i32;
  /** Of the target. */
  height: i32;
  width: i32;
  channels: i32;
  /** Each pixel of the source fills a square with this side. */
  times: i32;
  taskRows: i32;
}

export function copyPixels(task: i32): void {
  const job = changetype<Copy>(JOB_AT);
  const bytes = job.channels * 4;
  const inFours = bytes & ~15;
  const times = job.times;
  const sourceStep = job.sourcePixel * 4;
  const targetStep = job.targetPixel * 4;
  for (let y = task * job.taskRows; y < min((task + 1) * job.taskRows, job.height); y++) {
    let from = job.source + (y / times) * job.sourceRow * 4;
    let to = job.target + y * job.targetRow * 4;
    for (const end = to + job.width * targetStep; to < end; from += sourceStep) {
      for (let copy = 0; copy < times; copy++, to += targetStep) {
        for (let at = 0; at < inFours; at += 16) v128.store(to + at, v128.load(from + at));
        for (let at = inFours; at < bytes; at += 4) store<f32>(to + at, load<f32>(from + at));
      }
    }
  }
}
