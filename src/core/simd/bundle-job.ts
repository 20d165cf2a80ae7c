// What the loops of a bundle adjustment are told.

/** A list of int32. */
export enum BundleJob {
  Points = 0,
  Unknowns = 1,
  /** So many unknowns move a sighting: the lens's three, and then its partner's own, which start at `FirstOwn`. */
  Moving = 2,
  FirstOwn = 3,
  /** The rest are addresses. Of float32, for each point: its place in the view, its inverse depth, and its sighting. */
  X = 4,
  Y = 5,
  Nearness = 6,
  Sightings = 7,
  /** Of float64: the numbers of `Pair`, and zeros to work in. */
  Pair = 8,
  Room = 9,
  /** The parts of `Equations` that are added to. */
  Normal = 10,
  Gradient = 11,
  Couplings = 12,
  DepthNormal = 13,
  DepthGradient = 14,
  Precision = 15,
  Misses = 16,
}

/** Where each part starts among the numbers that describe the view and one partner. */
export enum Pair {
  /** Three rows of four. */
  Motion = 0,
  Bend = 12,
  /** fx, fy, cx and cy. */
  ViewLens = 15,
  PartnerLens = 19,
  /** The time at which the partner's pixel is read: at (0, 0), and its change along x and along y. */
  Readout = 23,
  /** A sighting whose squared miss is this large counts half. */
  Halving = 26,
}

/** For each point: where a partner sees it, and the xx, xy and yy of that place's precision. NaN where it does not. */
export const SIGHTING = 5;
export const LENS_UNKNOWNS = 3;
/** A turn, a step and a bend follow the lens's. */
export const MOST_MOVING = 12;
/** In units of four bytes: a pair of float64 for each derivative, and a row of sums that ends in the gradient's. */
export const BUNDLE_ROOM = 4 * MOST_MOVING * (MOST_MOVING + 2);
