import { type ColourScale, cssGradient } from "../colour-maps.ts";
import type { FramePictures } from "./frame-pictures.ts";
import { html, type Markup } from "./html.ts";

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
