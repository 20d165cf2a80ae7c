// The cases that time a detection against tfjs's own kernels and ONNX Runtime Web.
import type { BackendName } from "../../src/network/backends.ts";
import { largestDifference } from "../../src/network/testing/largest-difference.ts";
import type { DetectRequest } from "../../src/verdict/types.ts";
import { engineSide } from "../network/engine-side.ts";
import { ortSides } from "../network/ort-sides.ts";
import { oneView } from "../network/requests.ts";
import { runsOn } from "../setup/adapter.ts";
import { compare } from "../timing/compare.ts";
import type { Side } from "../timing/side.ts";
import type { Case } from "./case.ts";

type Peers = (request: DetectRequest, backend: BackendName) => Promise<Side<Float32Array[]>[]>;

const stockSides: Peers = async (request, backend) => [
  engineSide("tfjs's own kernels", () => ({ kind: "stock", backend, request })),
];

export const webGpuVsStock = detectionCase("webgpu", stockSides, { aim: 5, tolerance: 2e-3 });
// ORT's fastest settings on WebGPU are inexact, and a tight tolerance would rule them out.
export const webGpuVsOrt = detectionCase("webgpu", ortSides, { aim: 4, tolerance: 5e-2 });
export const wasmVsOrt = detectionCase("wasm", ortSides, { aim: 2, tolerance: 2e-3 });

/** The tolerance is in log depth, at the worst cell. */
function detectionCase(
  backend: BackendName,
  peers: Peers,
  { aim, tolerance }: { aim: number; tolerance: number },
): Case {
  return {
    aim,
    async run(data) {
      const adapter = runsOn(backend);
      const { request, label } = await oneView(data);
      const comparison = await compare({
        ours: engineSide("ours", () => ({ kind: "ours", backend, request })),
        peers: await peers(request, backend),
        difference: (ours, peer) => Math.max(...ours.map((map, k) => largestDifference(map, peer[k]))),
        tolerance,
      });
      return { ...comparison, ...adapter, work: `One detection, from ${label}` };
    },
  };
}
