// scripts/build-kernels.js writes binaries.js from assembly/.
/** With relaxed SIMD's fused multiply-add. */
export const FUSED: Uint8Array<ArrayBuffer>;
export const PLAIN: Uint8Array<ArrayBuffer>;
