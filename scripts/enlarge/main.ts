// Measures enlarging against bilinear resizing on a data set: `npx tsx scripts/enlarge/main.ts data/middlebury`.
import { join } from "node:path";
import { enlargeToPhoto } from "../../src/core/enlarge/enlarge.ts";
import { resizeBilinear } from "../../src/core/resample.ts";
import { readFrames } from "../../src/index.ts";
import { SHRINKERS, smallMap } from "./cases.ts";

const [set] = process.argv.slice(2);
const rows = new Map<string, number[][]>();
for await (const frame of readFrames({ rgb: join(set, "rgb"), pred: join(set, "truth") })) {
  const [photo, truth] = [frame.photo?.photo, frame.predictions[0].depth];
  if (!photo) throw new Error(`${frame.name} has no photo.`);
  for (const [whole, { width, height }] of Object.entries({ photo, truth })) {
    for (const [how, shrink] of Object.entries(SHRINKERS)) {
      const { levels, score } = smallMap(truth, { width: width >> 3, height: height >> 3 }, shrink);
      const plain = score(resizeBilinear(levels, photo));
      const own = score(enlargeToPhoto(levels, photo, { inMetres: false, level: 1 }));
      const name = `An eighth of the ${whole}, by ${how}`;
      rows.set(name, [...(rows.get(name) ?? []), [plain.f1, own.f1, plain.absRel, own.absRel]]);
    }
  }
}
console.log("| Input | F1, bilinear | F1, enlarged | AbsRel, bilinear | AbsRel, enlarged |\n|---|---|---|---|---|");
for (const [name, frames] of rows) {
  const means = frames[0].map((_, k) => frames.reduce((sum, figures) => sum + figures[k], 0) / frames.length);
  console.log(`| ${name} | ${means.map((mean, k) => mean.toFixed(k < 2 ? 3 : 4)).join(" | ")} |`);
}
