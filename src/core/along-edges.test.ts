import { expect, it } from "vitest";
import { enlargeAlongEdges } from "./along-edges.ts";
import type { Plane } from "./depth-map.ts";
import { neighbours, resizeBilinear, resizeSmooth } from "./resample.ts";

function planeOf(width: number, height: number, valueAt: (x: number, y: number) => number): Plane {
  return {
    width,
    height,
    data: new Float32Array(width * height).map((_, i) => valueAt(i % width, Math.floor(i / width))),
  };
}

it.each([
  [1100, 23],
  [37, 41],
  [5, 3],
])("weighs four cells by their nearness and their likeness in depth and brightness, at %i × %i", (width, height) => {
  const size = { width, height };
  const guide = planeOf(18, 14, (x, y) => Math.sin(x * y) / 2);
  const grid = { width: 9, height: 7, guide };
  const maps = [planeOf(9, 7, (x, y) => Math.cos(x + 3 * y)).data, planeOf(9, 7, (x, y) => x * y).data] as const;
  const depth = planeOf(width, height, (x, y) => (x > 0.7 * width ? Number.NaN : 1 + (x + y > width / 2 ? 2 : y / 90)));
  const [cellDepths, cellGreys] = [depth, guide].map((plane) => resizeSmooth(plane, grid).data);
  const greys = resizeBilinear(guide, size).data;
  const about = ({ low, high, fraction }: ReturnType<typeof neighbours>, i: number) => [
    [low[i], 1 - fraction[i]],
    [high[i], fraction[i]],
  ];
  const [columns, rows] = [neighbours(9, width), neighbours(7, height)];

  for (const [k, enlarged] of enlargeAlongEdges(grid, maps, depth, size).entries()) {
    const wrong = enlarged.filter((value, i) => {
      let [sum, total] = [0, 0];
      for (const [y, down] of about(rows, Math.floor(i / width))) {
        for (const [x, across] of about(columns, i % width)) {
          const [cell, z] = [9 * y + x, depth.data[i]];
          const apart = ((50 * (cellDepths[cell] - z)) / (cellDepths[cell] + z)) ** 2;
          const unlike = (Number.isNaN(apart) ? 10 : apart) + ((cellGreys[cell] - greys[i]) / 0.12) ** 2;
          const weight = (down * across) / (1 + unlike) ** 2;
          [sum, total] = [sum + weight * maps[k][cell], total + weight];
        }
      }
      return !(Math.abs(value - sum / total) < 1e-4);
    });
    expect(wrong).toHaveLength(0);
  }
});
