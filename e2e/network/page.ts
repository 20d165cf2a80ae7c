// A bare page from which the tests drive the network.
import { poseAt, viewOfWalls } from "../../src/geometry/testing/two-walls.ts";
import { connectInference } from "../../src/pipeline/inference/connection.ts";
import type { InferenceStatus } from "../../src/pipeline/inference/session.ts";
import type { DetectRequest } from "../../src/verdict/types.ts";

const statuses: InferenceStatus[] = [];
const inference = connectInference(new Worker(new URL("./worker.ts", import.meta.url), { type: "module" }), {
  baseUrl: document.baseURI,
  backend: new URLSearchParams(location.search).get("backend"),
  onStatus: (status) => void (status.state === "loading" || statuses.push(status)),
});

const view = viewOfWalls("left", poseAt([0.3, 0, 0]));
const partner = viewOfWalls("right", poseAt([0.48, 0.02, 0], -5));
const tooFar = { ...view, prediction: { ...view.prediction, data: view.prediction.data.map((depth) => 1.2 * depth) } };

const REQUESTS = {
  "one photo": { view: tooFar },
  "unposed views": { view: tooFar, partners: [{ ...partner, camera: undefined }] },
  "posed views": { view: tooFar, partners: [partner] },
} satisfies Record<string, DetectRequest>;

type Views = keyof typeof REQUESTS;

const network = {
  statuses,
  reload: () => inference.reload(undefined),

  async detect(request: Views | DetectRequest) {
    const { field, evidence } = await inference.detect(
      undefined,
      typeof request === "string" ? REQUESTS[request] : request,
    );
    const { centre, scale } = field;
    return { views: evidence.views, centre: [...centre], scale: [...scale] };
  },

  correct: (views: Views, iterations: number) =>
    inference.correct(undefined, { request: REQUESTS[views], iterations }, () => {}),
};

declare global {
  var inPage: typeof network;
}

globalThis.inPage = network;
