// Finds where predictions are too near or too far, corrects them, and scores them if there is truth.
//   npx tsx examples/find-errors.ts PHOTOS PREDICTIONS [TRUTH]
import {
  alignedDepth,
  classShares,
  correctedDepth,
  DEFAULT_PROTOCOL,
  type DepthMap,
  detectRequest,
  flaggedClasses,
  openDetector,
  predictedErrors,
  readFrames,
  scoreFrame,
  type Threshold,
} from "depth-inspector";

const [rgb, pred, truth] = process.argv.slice(2);
const detector = await openDetector();

for await (const frame of readFrames({ rgb, pred, truth })) {
  const request = detectRequest(frame, [], {});
  const { prediction } = request.view;

  // One detection serves any threshold. Depth that is not metric is aligned, and judged by its shape.
  const { field, alignment } = await detector.detect(request);
  const threshold: Threshold = alignment ? { value: 5, unit: "percent" } : { value: 0.15, unit: "metres" };
  const errors = predictedErrors(field, alignedDepth(prediction, alignment), threshold);
  const { under, over } = classShares(flaggedClasses(errors));

  let corrected = prediction;
  for await (const step of detector.correct(request, 15)) corrected = correctedDepth(prediction, step);

  const absRel = (depth: DepthMap) =>
    frame.truth &&
    scoreFrame([{ name: frame.name, prediction: depth, align: "none" }], frame.truth.depth, DEFAULT_PROTOCOL)[0].score
      .absRel;
  console.log(JSON.stringify({ name: frame.name, under, over, before: absRel(prediction), after: absRel(corrected) }));
}

detector.dispose();
