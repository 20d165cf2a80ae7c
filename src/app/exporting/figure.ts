// A figure for a paper: the panes' own pictures on white, each with its title and its colour bar or key.
import type { Size } from "../../core/depth-map.ts";
import { COLOUR_STEPS, colourTable, cssColour } from "../../export/colour-maps.ts";
import { place } from "../../viewer/viewport.ts";
import { type Bar, type Content, cloudFrom, formatTick, type LegendEntry } from "../panes/content.ts";
import { cameraPath, strokesPath } from "../panes/paths.ts";
import { useView } from "../state/view.ts";
import { viewer } from "../workers/clients.ts";
import type { Tile } from "./figure-tiles.ts";

type Context = OffscreenCanvasRenderingContext2D;

const LONGEST_SIDE = 800;
const NARROWEST = 560;
const GAP = 20;
const HEAD = 84;
const FOOT = 96;
const INK = "#16181c";
const font = (size: number, weight = 400) => `${weight} ${size}px "Inter Variable", system-ui, sans-serif`;

/** The tiles show what the panes do of the photo: zoom in first for a detail. */
export async function drawFigure(rows: readonly (readonly Tile[])[], image: Size): Promise<Blob> {
  const scale = LONGEST_SIDE / Math.max(image.width, image.height);
  const size = { width: Math.max(Math.round(image.width * scale), NARROWEST), height: Math.ceil(image.height * scale) };
  const [across, down] = [size.width + GAP, HEAD + size.height + FOOT];
  const canvas = new OffscreenCanvas(GAP + across * Math.max(...rows.map((row) => row.length)), down * rows.length);
  const context = canvas.getContext("2d") as Context;
  context.fillStyle = "white";
  context.fillRect(0, 0, canvas.width, canvas.height);
  for (const [y, row] of rows.entries()) {
    for (const [x, { title, subtitle, content }] of row.entries()) {
      context.setTransform(1, 0, 0, 1, GAP + x * across, y * down + HEAD);
      write(context, title, size.width / 2, subtitle ? -46 : -16, { size: 32, weight: 600, room: size.width });
      if (subtitle) write(context, subtitle, size.width / 2, -14, { size: 24, room: size.width });
      await drawPictures(context, content, image, size);
      context.translate(0, size.height);
      if (content.bar) drawBar(context, content.bar, size.width);
      context.translate(0, content.bar ? 84 : 40);
      drawKeys(context, content.keys ?? [], size.width);
    }
  }
  return canvas.convertToBlob({ type: "image/png" });
}

interface Lettering {
  readonly size?: number;
  readonly weight?: number;
  readonly align?: CanvasTextAlign;
  /** Longer text is squeezed to this width. */
  readonly room?: number;
}

function write(context: Context, text: string, x: number, y: number, lettering: Lettering = {}): void {
  context.font = font(lettering.size ?? 24, lettering.weight);
  context.textAlign = lettering.align ?? "center";
  context.fillStyle = INK;
  context.fillText(text, x, y, lettering.room);
}

async function drawPictures(context: Context, content: Content, image: Size, size: Size): Promise<void> {
  const { sides, strokes = [], cameras = [] } = content;
  const { viewport, orbit, wipe } = useView.getState();
  const [cloud, placement] = [cloudFrom(content, orbit), place(viewport, image, size)];
  const where = cloud ? { cloud } : { placement };
  for (const [side, { paint }] of sides.entries()) {
    const bitmap = await viewer.draw(() => ({ paint, size, pixelRatio: 1, ...where }));
    const left = side === 0 ? 0 : Math.round(wipe * size.width);
    context.drawImage(bitmap, left, 0, size.width, size.height, left, 0, size.width, size.height);
    bitmap.close();
    context.fillStyle = "white";
    if (side > 0) context.fillRect(left - 2, 0, 4, size.height);
  }
  const paths = cloud
    ? cameras.map(({ camera, colour }) => ({ colour, path: cameraPath(camera, cloud, size) }))
    : strokes.map((own) => ({ colour: own.colour, path: strokesPath(own, placement) }));
  context.save();
  context.clip(new Path2D(`M0 0H${size.width}V${size.height}H0Z`));
  for (const { colour, path } of paths) {
    for (const [style, width] of [
      [INK, 3],
      [cssColour(colour), 1.5],
    ] as const) {
      context.strokeStyle = style;
      context.lineWidth = width;
      context.stroke(new Path2D(path));
    }
  }
  context.restore();
}

function drawBar(context: Context, { scale, unit, ends }: Bar, room: number): void {
  const [left, width] = [room * 0.04, room * 0.92];
  const table = colourTable(scale.map);
  const gradient = context.createLinearGradient(left, 0, left + width, 0);
  for (let i = 0; i < COLOUR_STEPS; i++) {
    gradient.addColorStop(i / (COLOUR_STEPS - 1), cssColour([table[4 * i], table[4 * i + 1], table[4 * i + 2]]));
  }
  context.fillStyle = gradient;
  context.fillRect(left, 12, width, 18);
  const [low, middle, high] = [scale.min, (scale.min + scale.max) / 2, scale.max].map(formatTick);
  const end = { room: width * 0.42 };
  write(context, `${low} ${unit}${ends ? `, ${ends[0]}` : ""}`, left, 56, { ...end, align: "left" });
  write(context, middle, room / 2, 56);
  write(context, `${high} ${unit}${ends ? `, ${ends[1]}` : ""}`, left + width, 56, { ...end, align: "right" });
}

function drawKeys(context: Context, keys: readonly LegendEntry[], room: number): void {
  // Five keys fit under the narrowest picture only in smaller letters.
  const size = keys.length > 3 ? Math.min(room / 36, 24) : 24;
  const [swatch, space] = [size - 4, size + 2];
  context.font = font(size);
  const widths = keys.map(({ label }) => space + context.measureText(label).width + space);
  let x = (room + space - widths.reduce((sum, width) => sum + width, 0)) / 2;
  for (const [i, { colour, label }] of keys.entries()) {
    context.fillStyle = cssColour(colour);
    context.fillRect(x, -swatch + 1, swatch, swatch);
    context.strokeStyle = "#0004";
    context.strokeRect(x, -swatch + 1, swatch, swatch);
    write(context, label, x + space, 0, { size, align: "left" });
    x += widths[i];
  }
}
