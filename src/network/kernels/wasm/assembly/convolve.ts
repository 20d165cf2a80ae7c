// Convolutions and matrix products.
import { Finish, JOB_AT, TILE_COLUMNS, TILE_ROWS } from "../layout";
import { gelu } from "./maths";
import { addTile, PANEL_ROW } from "./tile";

/** The job's words, in the order that wasm-kernels.ts writes them. */
@unmanaged
class Convolution {
  job: i32;
  /** Already padded with zeros. */
  input: usize;
  inputWidth: i32;
  inputs: i32;
  panels: usize;
  rows: i32;
  columns: i32;
  stride: i32;
  /** Holds the residual, or zeros. Its pixels and channels are rounded up to whole tiles. */
  output: usize;
  outputWidth: i32;
  pixels: i32;
  panelCount: i32;
  taskPixels: i32;
  taskPanels: i32;
  finish: Finish;
  leak: f32;
}

/** One task is a block of pixels, which stays in the cache, by a few panels. */
export function convolve(task: i32): void {
  const job = changetype<Convolution>(JOB_AT);
  const groups = (job.panelCount + job.taskPanels - 1) / job.taskPanels;
  const firstPixel = (task / groups) * job.taskPixels;
  const endPixel = min(firstPixel + job.taskPixels, job.pixels);
  const firstPanel = (task % groups) * job.taskPanels;
  const endPanel = min(firstPanel + job.taskPanels, job.panelCount);
  const runBytes = job.columns * job.inputs * 4;
  const runStride = job.inputWidth * job.inputs * 4;
  const panelBytes = (job.rows * job.columns * job.inputs + 1) * PANEL_ROW;
  const outputStride = job.panelCount * TILE_COLUMNS * 4;
  for (let panel = firstPanel; panel < endPanel; panel++) {
    for (let pixel = firstPixel; pixel < endPixel; pixel += TILE_ROWS) {
      addTile(
        windowOf(job, pixel),
        windowOf(job, pixel + 1),
        windowOf(job, pixel + 2),
        windowOf(job, pixel + 3),
        job.rows,
        runBytes,
        runStride,
        job.panels + panel * panelBytes,
        job.output + pixel * outputStride + panel * PANEL_ROW,
        outputStride,
      );
    }
  }
  if (job.finish === Finish.linear) return;
  for (let pixel = firstPixel; pixel < endPixel; pixel++) {
    const row = job.output + pixel * outputStride;
    activate(row + firstPanel * PANEL_ROW, row + endPanel * PANEL_ROW, job.finish, job.leak);
  }
}

/** Pixels past the last one repeat it, and their results are dropped. */
function windowOf(job: Convolution, pixel: i32): usize {
  const index = <u32>min(pixel, job.pixels - 1);
  const y = index / <u32>job.outputWidth;
  return job.input + (y * job.inputWidth + index - y * job.outputWidth) * job.stride * job.inputs * 4;
}

export function activate(start: usize, end: usize, finish: Finish, leak: f32): void {
  if (finish === Finish.gelu) {
    do {
      v128.store(start, gelu(v128.load(start)));
      start += 16;
    } while (start < end);
    return;
  }
  const slope = f32x4.splat(finish === Finish.leaky ? leak : 0);
  for (let at = start; at < end; at += 16) {
    const x = v128.load(at);
    v128.store(at, f32x4.pmax(x, f32x4.mul(x, slope)));
  }
}
