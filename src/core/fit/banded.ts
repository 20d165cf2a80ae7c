// Least squares whose terms each join a few neighbouring unknowns, in a time that grows with their number alone.

export class BandedLeastSquares {
  /** Row by row, the normal matrix from its diagonal rightward. */
  readonly #band: Float64Array;
  readonly #sides: Float64Array;
  readonly #width: number;

  /** `width` is the most unknowns that one term joins. */
  constructor(unknowns: number, width: number) {
    this.#width = width;
    this.#band = new Float64Array(unknowns * width);
    this.#sides = new Float64Array(unknowns);
  }

  /** Asks that the unknowns from `first` on, times their slopes, sum to `target`. */
  add(first: number, slopes: readonly number[], target: number, weight: number): void {
    for (const [row, slope] of slopes.entries()) {
      this.#sides[first + row] += weight * slope * target;
      for (let column = row; column < slopes.length; column++)
        this.#band[(first + row) * this.#width + column - row] += weight * slope * slopes[column];
    }
  }

  /** By Gaussian elimination, which needs no pivoting where the terms fix every unknown. */
  solve(): Float64Array {
    const [band, sides, width] = [this.#band.slice(), this.#sides.slice(), this.#width];
    const reach = (row: number) => Math.min(width, sides.length - row);
    for (let row = 0; row < sides.length; row++) {
      for (let k = 1; k < reach(row); k++) {
        const factor = band[row * width + k] / band[row * width];
        for (let j = k; j < width; j++) band[(row + k) * width + j - k] -= factor * band[row * width + j];
        sides[row + k] -= factor * sides[row];
      }
    }
    for (let row = sides.length - 1; row >= 0; row--) {
      for (let k = 1; k < reach(row); k++) sides[row] -= band[row * width + k] * sides[row + k];
      sides[row] /= band[row * width];
    }
    return sides;
  }
}
