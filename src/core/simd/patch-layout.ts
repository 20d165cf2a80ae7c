// How the patches that are tracked lie in memory, as float32.

/** A disc of pixels. A table gives their columns and then their rows, from its middle. */
export const PATCH_PIXELS = 52;
export const PATCH_REACH = 3.5;

export enum Patch {
  Values = 0,
  Across = 52,
  Down = 2 * Across,
  /** The sums of its gradients' products, xx, xy and yy, and of its squared values. All are 0 beyond the photo. */
  Sums = 3 * Across,
  Length = Sums + 4,
}

/** Where a patch's middle lands in a partner, and how its surroundings are stretched there. In working pixels. */
export enum Warp {
  X = 0,
  Y = 1,
  Xx = 2,
  Xy = 3,
  Yx = 4,
  Yy = 5,
  /** The sum of squares that the last match left unexplained. NaN where there was none. */
  Left = 6,
  Length = 7,
}
