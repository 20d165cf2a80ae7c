import type { DetectRequest } from "../../src/diagnosis/types.ts";
import type { BackendName } from "../../src/network/backends.ts";
import { engineSide } from "../network/engine-side.ts";
import { ortSides } from "../network/ort-sides.ts";
import { oneView } from "../network/requests.ts";
import { runsOn } from "../setup/adapter.ts";
import { compare } from "../timing/compare.ts";
import type { Side } from "../timing/side.ts";
import type { Case } from "./case.ts";

/** In log depth, at the worst cell. On WebGPU either side may work in half precision. */
const TOLERANCES = { wasm: 1e-3, webgpu: 2e-2 };

type Peers = (request: DetectRequest, backend: BackendName) => Promise<Side<Float32Array[]>[]>;

const stockSides: Peers = async (request, backend) => [
  engineSide("tfjs's own kernels", () => ({ kind: "stock", backend, request })),
];

export const webGpuVsStock = detectionCase("webgpu", stockSides, 2);
export const webGpuVsOrt = detectionCase("webgpu", ortSides, 1.5);
export const wasmVsOrt = detectionCase("wasm", ortSides, 0.9);

function detectionCase(backend: BackendName, peers: Peers, aim: number): Case {
  return {
    aim,
    async run(data) {
      const adapter = runsOn(backend);
      const { request, label } = await oneView(data);
      const comparison = await compare({
        ours: engineSide("ours", () => ({ kind: "ours", backend, request })),
        peers: await peers(request, backend),
        difference: largestDifference,
        tolerance: TOLERANCES[backend],
      });
      return { ...comparison, ...adapter, work: `One detection, from ${label}` };
    },
  };
}

function largestDifference(ours: Float32Array[], peer: Float32Array[]): number {
  const worst = (map: Float32Array, k: number) =>
    map.reduce((most, value, i) => Math.max(most, Math.abs(value - peer[k][i])), 0);
  return Math.max(...ours.map(worst));
}
