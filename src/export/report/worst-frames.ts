// The report's pictures of the worst frames.
import type { Photo, Plane, Size } from "../../core/depth-map.ts";
import { quantiles } from "../../core/quantiles.ts";
import { fitWithin } from "../../core/resample.ts";
import type { Evaluation, Row } from "../../scoring/results.ts";
import type { ScoredFrame } from "../../scoring/score-frame.ts";
import { trueError } from "../../verdict/classes.ts";
import { type ColourScale, cssGradient } from "../colour-maps.ts";
import { paintPlane, photoAt, picturePng } from "../pictures.ts";
import { html, type Markup } from "./html.ts";

const LONGEST_SIDE = 320;
const WORST_FRAMES = 8;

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
  return models[0].frames.toSorted((a, b) => b.absRel - a.absRel).slice(0, WORST_FRAMES);
}

export function framePictures(name: string, scored: readonly ScoredFrame[], photo?: Photo): FramePictures {
  const size = fitWithin(scored[0].truth, LONGEST_SIDE);
  const truth = shrink(scored[0].truth, size);
  const predictions = scored.map(({ prediction }) => shrink(prediction, size));
  const errors = predictions.map((prediction) => trueError(prediction, truth, "metres"));
  const [[min, max], [low, high]] = [[truth, ...predictions], errors].map(usualRange);
  const depthScale: ColourScale = { map: "depth", min, max };
  const reach = Math.max(-low, high, 0.001);
  const errorScale: ColourScale = { map: "error", min: -reach, max: reach };
  return {
    name,
    depthScale,
    errorScale,
    photo: photo && picturePng(photoAt(photo, size)),
    truth: picturePng(paintPlane(truth, depthScale)),
    models: scored.map(({ score }, i) => ({
      absRel: score.absRel,
      prediction: picturePng(paintPlane(predictions[i], depthScale)),
      error: picturePng(paintPlane(errors[i], errorScale)),
    })),
  };
}

/** Each cell takes one of its valid pixels, so sparse truth stays visible and no depth is made up. */
function shrink({ width, height, data }: Plane, size: Size): Plane {
  const cells = new Float32Array(size.width * size.height).fill(Number.NaN);
  for (let i = 0; i < data.length; i++) {
    if (Number.isNaN(data[i])) continue;
    const row = Math.floor((Math.floor(i / width) * size.height) / height);
    cells[row * size.width + Math.floor(((i % width) * size.width) / width)] = data[i];
  }
  return { ...size, data: cells };
}

function usualRange(planes: readonly Plane[]): number[] {
  const values = planes.flatMap(({ data }) => [...data]);
  return quantiles(values, 0.02, 0.98);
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

function figure(png: Uint8Array, caption: string, bar?: Markup): Markup {
  const base64 = btoa(Array.from(png, (byte) => String.fromCharCode(byte)).join(""));
  return html`<figure><img src="data:image/png;base64,${base64}" alt="${caption}">${bar}<figcaption>${caption}</figcaption></figure>`;
}

function colourBar({ map }: ColourScale, low: string, high: string): Markup {
  return html`<div class="scale" style="--colours: ${cssGradient(map)}"><span>${low}</span><span>${high}</span></div>`;
}
