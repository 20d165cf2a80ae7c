// AssemblyScript, which scripts/build-kernels.js compiles. simd.ts says what each loop does.

export { enlargeRow } from "./along-edges";
export { sumByPlace } from "./breakdown";
export { addToBuckets, pickMarked } from "./buckets";
export { carryBothWays, meanAlongSurfaces, meanOfWindows, mixMaps, shareAlongEdges } from "./cell-filters";
export { scoreClamped } from "./clamped-score";
export { classifyChances, classifyErrors } from "./classes";
export { mixColours } from "./colours";
export { covariances } from "./covariances";
export { predictErrors } from "./errors";
export { interleaveBytes, sumDifferences, widenHalves } from "./exr";
export { differingBits } from "./hamming";
export { scoreLines } from "./line-scores";
export { clampKnown, countKnown, dropEqual, keepBetween } from "./masks";
export { sumErrors } from "./metrics";
export { packErrors, packPairs, packRange } from "./packing";
export { cutChannel } from "./patches";
export { subtractBytes, unfilterStripe } from "./png";
export { mixRows, stretchRows } from "./resize";
export { widenShorts } from "./shorts";
export { packBand, sumCrossings } from "./sides";
export { listSteepest } from "./steepest";
export { greatest, least, sumProducts } from "./summaries";
export { addPartner, averageLogs } from "./sweep";
export { mixColumns, spreadBytes, spreadFloats } from "./triangle";
export { foldTile } from "./weights";
