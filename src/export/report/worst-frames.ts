// The report's pictures of the worst frames.
import type { Photo } from "../../core/depth-map.ts";
import { fitWithin } from "../../core/resample.ts";
import type { Evaluation, Row } from "../../scoring/results.ts";
import type { ScoredFrame } from "../../scoring/score-frame.ts";
import { trueError } from "../../verdict/classes.ts";
import type { ColourScale } from "../colour-maps.ts";
import { photoAt, picturePng } from "../pictures.ts";
import {
  colourBar,
  errorScaleFor,
  figure,
  LONGEST_SIDE,
  PICTURED_FRAMES,
  planePng,
  shrink,
  usualRange,
} from "./figures.ts";
import { html, type Markup } from "./html.ts";

/** One frame as small PNGs. All of its models share both scales. */
export interface FramePictures {
  readonly name: string;
  readonly depthScale: ColourScale;
  readonly errorScale: ColourScale;
  readonly photo?: Uint8Array;
  readonly truth: Uint8Array;
  readonly models: readonly { readonly absRel: number; readonly prediction: Uint8Array; readonly error: Uint8Array }[];
}

/** The frames that a report pictures: the first model's worst. */
export function worstRows({ models }: Evaluation): Row[] {
  return models[0].frames.toSorted((a, b) => b.absRel - a.absRel).slice(0, PICTURED_FRAMES);
}

export function framePictures(name: string, scored: readonly ScoredFrame[], photo?: Photo): FramePictures {
  const size = fitWithin(scored[0].truth, LONGEST_SIDE);
  const truth = shrink(scored[0].truth, size);
  const predictions = scored.map(({ prediction }) => shrink(prediction, size));
  const errors = predictions.map((prediction) => trueError(prediction, truth, "metres"));
  const [min, max] = usualRange([truth, ...predictions]);
  const depthScale: ColourScale = { map: "depth", min, max };
  const errorScale = errorScaleFor(errors);
  return {
    name,
    depthScale,
    errorScale,
    photo: photo && picturePng(photoAt(photo, size)),
    truth: planePng(truth, depthScale),
    models: scored.map(({ score }, i) => ({
      absRel: score.absRel,
      prediction: planePng(predictions[i], depthScale),
      error: planePng(errors[i], errorScale),
    })),
  };
}

export function worstFrames(models: readonly string[], frames: readonly FramePictures[]): Markup {
  return html`<h2>The worst frames</h2>
<p class="note">By the AbsRel of ${models[0]}. Striped pixels were not scored.</p>
${frames.map((frame) => frameSection(models, frame))}`;
}

function frameSection(models: readonly string[], frame: FramePictures): Markup {
  const { name, photo, truth, depthScale, errorScale } = frame;
  const metres = (value: number) => `${Number(value.toPrecision(2))} m`;
  const depthBar = colourBar(depthScale, metres(depthScale.min), metres(depthScale.max));
  const errorBar = colourBar(errorScale, `${metres(errorScale.max)} too near`, `${metres(errorScale.max)} too far`);
  const perModel = frame.models.map(({ absRel, prediction, error }, i) => [
    figure(prediction, models[i], depthBar),
    figure(error, `True error, AbsRel ${absRel.toFixed(3)}`, errorBar),
  ]);
  return html`<h3>${name}</h3>
<div class="pictures">${photo && figure(photo, "Photo")}${figure(truth, "Truth", depthBar)}${perModel}</div>\n`;
}
