// Follows a view's corners and edges into its partners, from where a guessed depth and motion put them (Lucas-Kanade).
import type { Plane, Size } from "../core/depth-map.ts";
import { interpolatedAt } from "../core/places.ts";
import { sample } from "./detail.ts";
import { project } from "./pose-fit.ts";
import { bent, UNBENT } from "./poses/bend.ts";
import { projectionOf, type Rig, SIGHTING, type Tracks } from "./poses/bundle.ts";
import { boxMean } from "./sweep/cell-filters.ts";

const RADIUS = 3;
const SIDE = 2 * RADIUS + 1;
const AREA = SIDE * SIDE;
/** The view is cut into about so many squares, and each gives its best spot. */
const SQUARES = 1100;
/** Of a spot's mean squared gradient. Below it there is only noise. */
const FAINTEST = 0.03;
const STEPS = 6;
/** In pixels of a level. */
const SETTLED = 0.03;
const FURTHEST = 3;
/** Of a patch's own energy, the most that may be left unexplained. */
const WORST_LEFT = 0.45;
/** Neighbouring pixels share their noise, so a patch counts as so many times fewer. */
const OVERLAP = 8;
/** In working pixels: lenses and shutters bend a photo by about this, however well a patch matches. */
const LEAST_SPREAD = 0.12;
/** In log depth over a patch: more than this is an edge, and not a slope. */
const STEEPEST = 0.1;

export interface Spots {
  readonly x: Float32Array;
  readonly y: Float32Array;
}

/** In working pixels. A corner is preferred, but an edge fixes one direction too. */
export function findSpots({ width, height, data }: Plane, working: Size): Spots {
  const products = new Float32Array(3 * data.length);
  for (let i = width; i < data.length - width; i++) {
    const dx = (data[i + 1] - data[i - 1]) / 2;
    const dy = (data[i + width] - data[i - width]) / 2;
    products[3 * i] = dx * dx;
    products[3 * i + 1] = dy * dy;
    products[3 * i + 2] = dx * dy;
  }
  const means = boxMean(products, { width, height }, 2);
  const side = Math.sqrt(data.length / SQUARES);
  const across = Math.ceil(width / side);
  const best = new Float32Array(across * Math.ceil(height / side)).fill(FAINTEST);
  const chosen = new Int32Array(best.length);
  for (let y = RADIUS + 2; y < height - RADIUS - 2; y++) {
    for (let x = RADIUS + 2, i = y * width + x; x < width - RADIUS - 2; x++, i++) {
      const half = (means[3 * i] - means[3 * i + 1]) / 2;
      const strength = 2 * (means[3 * i] - half) - Math.sqrt(half * half + means[3 * i + 2] ** 2);
      const square = Math.floor(y / side) * across + Math.floor(x / side);
      if (strength <= best[square]) continue;
      best[square] = strength;
      chosen[square] = i;
    }
  }
  const spots = chosen.filter((i) => i > 0);
  return {
    x: Float32Array.from(spots, (i) => (((i % width) + 0.5) * working.width) / width - 0.5),
    y: Float32Array.from(spots, (i) => ((Math.floor(i / width) + 0.5) * working.height) / height - 0.5),
  };
}

/** `view` and each of `partners` are a photo's detail, from coarse to fine. `guess` is in log depth. */
export function track(
  { x, y }: Spots,
  view: readonly Plane[],
  partners: readonly (readonly Plane[])[],
  rig: Rig,
  guess: Plane,
): Omit<Tracks, "guess"> {
  const { camera } = rig;
  const projections = rig.partners.map((partner) => projectionOf(camera, partner));
  const sightings = partners.map(() => new Float32Array(SIGHTING * x.length).fill(Number.NaN));
  const depthAt = (px: number, py: number) =>
    interpolatedAt(guess, { u: (px + 0.5) / camera.width, v: (py + 0.5) / camera.height });
  const patches = view.map((level) => new Patch(level, camera));
  for (let i = 0; i < x.length; i++) {
    const depth = depthAt(x[i], y[i]);
    const slope = (dx: number, dy: number) => {
      const change = depthAt(x[i] + RADIUS * dx, y[i] + RADIUS * dy) - depthAt(x[i] - RADIUS * dx, y[i] - RADIUS * dy);
      return Math.abs(change) < STEEPEST ? change / (2 * RADIUS) : 0;
    };
    const [across, down] = [slope(1, 0), slope(0, 1)];
    for (const patch of patches) patch.cut(x[i], y[i]);
    for (const [k, projection] of projections.entries()) {
      const land = (dx: number, dy: number) =>
        project(projection, { x: x[i] + dx, y: y[i] + dy }, Math.exp(-depth - dx * across - dy * down));
      const [at, right, below] = [land(0, 0), land(1, 0), land(0, 1)];
      const start = bent(rig.partners[k].camera, rig.partners[k].bend ?? UNBENT, at);
      const warp = {
        x: start.x,
        y: start.y,
        xx: right.x - at.x,
        xy: below.x - at.x,
        yx: right.y - at.y,
        yy: below.y - at.y,
      };
      let found: number[] | undefined;
      for (const [level, patch] of patches.entries())
        found = patch.find(partners[k][level], rig.partners[k].camera, warp);
      if (found) sightings[k].set(found, SIGHTING * i);
    }
  }
  return { x, y, sightings };
}

/** Where a patch's middle lands in a partner, and how its surroundings are stretched there. In working pixels. */
interface Warp {
  x: number;
  y: number;
  readonly xx: number;
  readonly xy: number;
  readonly yx: number;
  readonly yy: number;
}

class Patch {
  private readonly values = new Float32Array(AREA);
  private readonly dx = new Float32Array(AREA);
  private readonly dy = new Float32Array(AREA);
  private readonly wider = new Float32Array((SIDE + 2) ** 2);
  private readonly level: Plane;
  private readonly working: Size;
  private sums = { xx: 0, xy: 0, yy: 0, energy: 0 };

  constructor(level: Plane, working: Size) {
    this.level = level;
    this.working = working;
  }

  cut(workingX: number, workingY: number): void {
    const { level, working, wider, values, dx, dy } = this;
    const left = ((workingX + 0.5) * level.width) / working.width - 1.5 - RADIUS;
    const top = ((workingY + 0.5) * level.height) / working.height - 1.5 - RADIUS;
    let [xx, xy, yy, energy] = [0, 0, 0, 0];
    if (left >= 0 && top >= 0 && left + SIDE + 2 < level.width && top + SIDE + 2 < level.height) {
      for (let row = 0, i = 0; row < SIDE + 2; row++) {
        for (let column = 0; column < SIDE + 2; column++)
          wider[i++] = sample(level.data, level.width, left + column, top + row);
      }
      for (let row = 1, i = 0; row <= SIDE; row++) {
        for (let column = 0, at = row * (SIDE + 2) + 1; column < SIDE; column++, at++, i++) {
          values[i] = wider[at];
          dx[i] = (wider[at + 1] - wider[at - 1]) / 2;
          dy[i] = (wider[at + SIDE + 2] - wider[at - SIDE - 2]) / 2;
          xx += dx[i] * dx[i];
          xy += dx[i] * dy[i];
          yy += dy[i] * dy[i];
          energy += values[i] * values[i];
        }
      }
    }
    this.sums = { xx, xy, yy, energy };
  }

  /** Moves the warp to the patch's match and gives the sighting, or leaves it and gives nothing. */
  find({ width, height, data }: Plane, partner: Size, warp: Warp): number[] | undefined {
    const { values, dx, dy } = this;
    const { xx, xy, yy, energy } = this.sums;
    if (energy === 0) return undefined;
    const [toX, toY] = [width / partner.width, height / partner.height];
    const [fromX, fromY] = [this.working.width / this.level.width, this.working.height / this.level.height];
    const [ax, bx, ay, by] = [
      toX * warp.xx * fromX,
      toX * warp.xy * fromY,
      toY * warp.yx * fromX,
      toY * warp.yy * fromY,
    ];
    const [reachX, reachY] = [RADIUS * (Math.abs(ax) + Math.abs(bx)), RADIUS * (Math.abs(ay) + Math.abs(by))];
    // Along an edge nothing holds the patch, so damping does.
    const damping = 0.04 * (xx + yy);
    const determinant = (xx + damping) * (yy + damping) - xy * xy;
    let x = (warp.x + 0.5) * toX - 0.5;
    let y = (warp.y + 0.5) * toY - 0.5;
    let [movedX, movedY, left] = [0, 0, 0];
    for (let step = 0; step < STEPS; step++) {
      if (!(x >= reachX && y >= reachY && x + reachX < width - 1 && y + reachY < height - 1)) return undefined;
      let gx = 0;
      let gy = 0;
      left = 0;
      for (let row = -RADIUS, i = 0; row <= RADIUS; row++) {
        for (let column = -RADIUS; column <= RADIUS; column++, i++) {
          const miss = values[i] - sample(data, width, x + ax * column + bx * row, y + ay * column + by * row);
          gx += dx[i] * miss;
          gy += dy[i] * miss;
          left += miss * miss;
        }
      }
      const sx = ((yy + damping) * gx - xy * gy) / determinant;
      const sy = ((xx + damping) * gy - xy * gx) / determinant;
      x += ax * sx + bx * sy;
      y += ay * sx + by * sy;
      movedX += sx;
      movedY += sy;
      if (sx * sx + sy * sy < SETTLED ** 2) break;
    }
    if (!(left < WORST_LEFT * energy && movedX ** 2 + movedY ** 2 < FURTHEST ** 2)) return undefined;
    warp.x = (x + 0.5) / toX - 0.5;
    warp.y = (y + 0.5) / toY - 0.5;

    // The match's covariance in the patch's own pixels, carried into the partner's, and then inverted.
    const weak = 0.05 * (xx + yy);
    const root = Math.sqrt(((xx - yy) / 2) ** 2 + xy * xy);
    const strong = (xx + yy) / 2 + root;
    const angle = Math.atan2(2 * xy, xx - yy) / 2;
    const noise = (OVERLAP * left) / AREA;
    let [cxx, cxy, cyy] = [LEAST_SPREAD ** 2, 0, LEAST_SPREAD ** 2];
    // Noise alone gives a straight edge some gradient along it, which says nothing.
    for (const [turn, sum] of [
      [angle, strong],
      [angle + Math.PI / 2, Math.max(strong - 2 * root - weak, 1e-4)],
    ]) {
      const ex = (ax * Math.cos(turn) + bx * Math.sin(turn)) / toX;
      const ey = (ay * Math.cos(turn) + by * Math.sin(turn)) / toY;
      cxx += (noise / sum) * ex * ex;
      cxy += (noise / sum) * ex * ey;
      cyy += (noise / sum) * ey * ey;
    }
    const inverse = 1 / (cxx * cyy - cxy * cxy);
    return [warp.x, warp.y, cyy * inverse, -cxy * inverse, cxx * inverse];
  }
}
