// Neighbouring pixels are alike, so most runs of them lie wholly on one side of a line, and add up at once.
import { ALPHAS, BETAS, FIRST, LINE_ERRORS, MOST_LINES, SECOND, STEP } from "../layout";
import { greatestLane, leastLane, sumOfLanes, total } from "./lanes";

const RUN_BYTES = 4 * STEP;
/** For each line, four sums over the pixels of the runs that it crosses. */
const CROSSED = memory.data(16 * MOST_LINES, 16);

export function scoreLines(count: i32, lines: i32, centre: f32): void {
  memory.fill(LINE_ERRORS, 0, 4 * MOST_LINES);
  memory.fill(CROSSED, 0, 16 * MOST_LINES);
  // The last run may hold filling, which has no side.
  for (let run = 0; run < 4 * count; run += RUN_BYTES) scoreRun(run, lines, centre, run + RUN_BYTES < 4 * count);
  for (let line = 0; line < lines; line++) {
    const crossed = total(v128.load(CROSSED + 16 * line));
    store<f32>(4 * line, load<f32>(4 * line, LINE_ERRORS) + crossed, LINE_ERRORS);
  }
}

/** A pixel's relative error is α · (x / y) + β · (1 / y) − 1. Those two terms take the place of x and y. */
function scoreRun(run: i32, lines: i32, centre: f32, isWhole: bool): void {
  const one = f32x4.splat(1);
  let lowX = f32x4.splat(f32.MAX_VALUE);
  let highX = f32x4.neg(lowX);
  let lowY = lowX;
  let highY = highX;
  let ratios = f32x4.splat(0);
  let weights = ratios;
  for (let at = run; at < run + RUN_BYTES; at += 16) {
    const x = f32x4.sub(v128.load(at, FIRST), f32x4.splat(centre));
    const y = v128.load(at, SECOND);
    const isPixel = f32x4.eq(y, y);
    const weight = v128.and(f32x4.div(one, y), isPixel);
    const ratio = v128.and(f32x4.mul(x, weight), isPixel);
    v128.store(at, ratio, FIRST);
    v128.store(at, weight, SECOND);
    lowX = f32x4.pmin(lowX, x);
    highX = f32x4.pmax(highX, x);
    lowY = f32x4.pmin(lowY, y);
    highY = f32x4.pmax(highY, y);
    ratios = f32x4.add(ratios, ratio);
    weights = f32x4.add(weights, weight);
  }
  lowX = leastLane(lowX);
  highX = greatestLane(highX);
  lowY = leastLane(lowY);
  highY = greatestLane(highY);
  ratios = sumOfLanes(ratios);
  weights = sumOfLanes(weights);

  const pixels = f32x4.splat(f32(STEP));
  const mayHaveSide = i32x4.splat(isWhole ? -1 : 0);
  let crossing: u64 = 0;
  for (let line = 0; line < lines; line += 4) {
    const alphas = v128.load(4 * line, ALPHAS);
    const betas = v128.load(4 * line, BETAS);
    const isAbove = f32x4.ge(f32x4.add(f32x4.mul(alphas, lowX), betas), highY);
    const isBelow = f32x4.le(f32x4.add(f32x4.mul(alphas, highX), betas), lowY);
    const hasSide = v128.and(v128.or(isAbove, isBelow), mayHaveSide);
    const errors = v128.and(error(alphas, betas, ratios, weights, pixels), hasSide);
    v128.store(4 * line, f32x4.add(v128.load(4 * line, LINE_ERRORS), errors), LINE_ERRORS);
    crossing |= u64(i32x4.bitmask(hasSide) ^ 15) << line;
  }
  for (crossing &= u64.MAX_VALUE >> (64 - lines); crossing !== 0; crossing &= crossing - 1) {
    scoreCrossed(run, i32(ctz(crossing)), one);
  }
}

function scoreCrossed(run: i32, line: i32, one: v128): void {
  const alpha = v128.load32_splat(4 * line, ALPHAS);
  const beta = v128.load32_splat(4 * line, BETAS);
  const early = f32x4.add(errorsOfEight(run, alpha, beta, one), errorsOfEight(run + 32, alpha, beta, one));
  const late = f32x4.add(errorsOfEight(run + 64, alpha, beta, one), errorsOfEight(run + 96, alpha, beta, one));
  v128.store(CROSSED + 16 * line, f32x4.add(v128.load(CROSSED + 16 * line), f32x4.add(early, late)));
}

function errorsOfEight(at: i32, alpha: v128, beta: v128, one: v128): v128 {
  const firstFour = error(alpha, beta, v128.load(at, FIRST), v128.load(at, SECOND), one);
  return f32x4.add(firstFour, error(alpha, beta, v128.load(at, FIRST + 16), v128.load(at, SECOND + 16), one));
}

function error(alpha: v128, beta: v128, ratio: v128, weight: v128, pixels: v128): v128 {
  return f32x4.abs(f32x4.sub(f32x4.add(f32x4.mul(alpha, ratio), f32x4.mul(beta, weight)), pixels));
}
