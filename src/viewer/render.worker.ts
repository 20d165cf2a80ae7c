// The entry of the worker that draws.
import { expose, transfer } from "comlink";
import { Painter } from "./gpu/painter.ts";
import type { RenderWorker } from "./messages.ts";

let painter: Painter;

expose({
  async start(force, onFault) {
    painter = await Painter.start(force, onFault);
    return painter.longestSide;
  },
  upload: (id, map, reach) => painter.textures.add(id, map, reach),
  release: (id) => painter.textures.release(id),
  async draw(picture) {
    const bitmap = await painter.draw(picture);
    return transfer(bitmap, [bitmap]);
  },
} satisfies RenderWorker);
