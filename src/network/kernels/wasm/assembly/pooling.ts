// Means and extremes of a map. Each is one task, and may read and write up to three floats past a block's end.
import { JOB_AT, Pooled } from "../layout";

@unmanaged
class Summation {
  job: i32;
  input: usize;
  pixels: i32;
  channels: i32;
  /** Zeros. */
  output: usize;
}

export function averageChannels(): void {
  const job = changetype<Summation>(JOB_AT);
  const bytes = job.channels * 4;
  const output = job.output;
  for (let from = job.input, end = from + job.pixels * bytes; from < end; from += bytes) {
    for (let at = 0; at < bytes; at += 16)
      v128.store(output + at, f32x4.add(v128.load(output + at), v128.load(from + at)));
  }
  for (let at = 0; at < bytes; at += 4) store<f32>(output + at, load<f32>(output + at) / <f32>job.pixels);
}

@unmanaged
class Window {
  job: i32;
  input: usize;
  height: i32;
  width: i32;
  radius: i32;
  pooled: Pooled;
  /** Room for one row, with `radius` more on each side. */
  line: usize;
  output: usize;
}

/** Down the columns into the line, and then along it. */
export function poolWindows(): void {
  const job = changetype<Window>(JOB_AT);
  const bytes = job.width * 4;
  const margin = job.radius * 4;
  const pooled = job.pooled;
  const neutral: f32 = pooled === Pooled.mean ? 0 : pooled === Pooled.greatest ? -f32.MAX_VALUE : f32.MAX_VALUE;
  for (let y = 0; y < job.height; y++) {
    const top = max(y - job.radius, 0);
    const rows = min(y + job.radius + 1, job.height) - top;
    for (let at = 0; at < bytes; at += 16) {
      v128.store(job.line + margin + at, fold(job.input + top * bytes + at, rows, bytes, pooled));
    }
    for (let at = 0; at < margin; at += 4) {
      store<f32>(job.line + at, neutral);
      store<f32>(job.line + margin + bytes + at, neutral);
    }
    const row = job.output + y * bytes;
    for (let at = 0; at < bytes; at += 16) v128.store(row + at, fold(job.line + at, 2 * job.radius + 1, 4, pooled));
    if (pooled !== Pooled.mean) continue;
    for (let x = 0; x < job.width; x++) {
      const columns = min(x + job.radius + 1, job.width) - max(x - job.radius, 0);
      store<f32>(row + 4 * x, load<f32>(row + 4 * x) / <f32>(rows * columns));
    }
  }
}

function fold(start: usize, count: i32, stride: i32, pooled: Pooled): v128 {
  let result = v128.load(start);
  for (let i = 1; i < count; i++) {
    const values = v128.load(start + i * stride);
    if (pooled === Pooled.mean) result = f32x4.add(result, values);
    else result = pooled === Pooled.greatest ? f32x4.pmax(result, values) : f32x4.pmin(result, values);
  }
  return result;
}
