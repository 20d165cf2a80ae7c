// What the sweep's loops are told, as a list of int32.

export enum SweepJob {
  /** The sizes of the view's detail, of the partner's, and of the grid. */
  Width = 0,
  Height = 1,
  PartnerWidth = 2,
  PartnerHeight = 3,
  Columns = 4,
  Rows = 5,
  /** The last step, and that of the guess. A cell's costs, from far to near, fill so many vectors of four. */
  Last = 6,
  Guess = 7,
  Quads = 8,
  /** The rest are addresses of float32. For each pixel: the view's detail, and its guessed inverse depth. */
  View = 9,
  Nearness = 10,
  Partner = 11,
  /** Twelve numbers, which take (x, y, 1, 1/z) in the view to homogeneous pixels of the partner. */
  Projection = 12,
  /** For each cell: its step as a share of the inverse depth, how many partners see it, and its costs. */
  Steps = 13,
  Seers = 14,
  Costs = 15,
  /** For each cell, of this partner: whether it is in sight, and how far the bend moves it. */
  Sees = 16,
  Across = 17,
  Down = 18,
  /** Room: zeros for each cell's pixels and for their sums, the sums' means, and a line for `meanOfWindows`. */
  Pixels = 19,
  Sums = 20,
  Means = 21,
  Line = 22,
  /** For each cell: how many steps from the guess its costs dip, and their curvature there. Both stay 0 with no clear dip. */
  Dips = 23,
  Sharpness = 24,
}

/** Of the mean squared difference of two photos' detail: what noise leaves of a perfect match, and what is no match. */
export const BEST_COST = 0.02;
export const WORST_MATCH = 0.55;
