// Draws a picture into a bitmap, on WebGPU or WebGL 2.

import { select, vec4 } from "three/tsl";
import {
  BufferGeometry,
  DoubleSide,
  LinearSRGBColorSpace,
  Mesh,
  NodeMaterial,
  OrthographicCamera,
  WebGPURenderer,
} from "three/webgpu";
import { requestAdapter } from "../../core/gpu-adapter.ts";
import type { Fault, RendererName, Sent } from "../messages.ts";
import type { Picture } from "../paint.ts";
import { colourOf } from "./colours.ts";
import { Inputs, type Vec2, type Vec3 } from "./inputs.ts";
import { type Output, webGlOutput, webGpuOutput } from "./outputs.ts";
import { type CloudPicture, cloudGrid, cloudShape, type FlatPicture, flatShape, QUAD_VERTICES } from "./shapes.ts";
import { Textures } from "./textures.ts";
import { pixelCentre } from "./values.ts";

/** Past this, the index of a sparse map's sample would not be exact in a float. */
const LONGEST_SIDE = 4096;
/** From this many screen pixels a pixel, the photo is drawn as squares like the maps beside it. */
const CRISP_FROM = 4;

interface Program {
  readonly mesh: Mesh;
  readonly inputs: Inputs<Sent<Picture>>;
}

/** Owns the renderer and one program for each kind of picture drawn so far. All of them go with the worker. */
export class Painter {
  readonly textures = new Textures();
  readonly longestSide: number;
  readonly #canvas: OffscreenCanvas;
  readonly #renderer: WebGPURenderer;
  readonly #programs = new Map<string, Program>();
  /** three.js asks for one, but the shaders place every vertex themselves. */
  readonly #camera = new OrthographicCamera();
  readonly #output: Output;
  #picture!: Sent<Picture>;

  static async start(force: RendererName | undefined, onFault: (fault: Fault) => void): Promise<Painter> {
    const canvas = new OffscreenCanvas(1, 1);
    const device = force === "webgl2" ? undefined : await requestDevice(force === "webgpu").catch(() => undefined);
    // Unless the buffer is preserved, WebKitGTK hands over the picture before the last.
    const context = device ? undefined : canvas.getContext("webgl2", { antialias: false, preserveDrawingBuffer: true });
    if (context === null) throw new Error("This browser offers no WebGL 2, or has it turned off.");
    const renderer = new WebGPURenderer({ canvas, device, context, forceWebGL: !device, alpha: true });
    renderer.onDeviceLost = () => onFault("lost");
    renderer.outputColorSpace = LinearSRGBColorSpace;
    renderer.frameAutoUpdate = false;
    await renderer.init();
    const output = device ? webGpuOutput(canvas, device, () => onFault("failed")) : webGlOutput(canvas);
    return new Painter(canvas, renderer, output);
  }

  private constructor(canvas: OffscreenCanvas, renderer: WebGPURenderer, output: Output) {
    this.#output = output;
    this.#canvas = canvas;
    this.#renderer = renderer;
    this.longestSide = Math.min(output.longestSide, LONGEST_SIDE);
  }

  draw(picture: Sent<Picture>): Promise<ImageBitmap> {
    this.#picture = picture;
    const key = `${picture.paint.kind} ${"cloud" in picture && (picture.cloud.rays ? "bent cloud" : "cloud")}`;
    const program = this.#programs.get(key) ?? this.#build();
    this.#programs.set(key, program);
    program.inputs.update();
    const quads = "cloud" in picture ? cloudGrid(picture) : { width: 1, height: 1 };
    program.mesh.geometry.setDrawRange(0, QUAD_VERTICES * quads.width * quads.height);

    const { size, pixelRatio } = picture;
    const ratio = Math.min(pixelRatio, this.longestSide / Math.max(size.width, size.height));
    const [width, height] = [size.width, size.height].map((side) => Math.max(Math.round(side * ratio), 1));
    if (width !== this.#canvas.width || height !== this.#canvas.height) this.#renderer.setSize(width, height, false);
    this.#renderer.updateFrame();
    this.#renderer.render(program.mesh, this.#camera);
    return this.#output.take();
  }

  #build(): Program {
    const inputs = new Inputs(() => this.#picture, this.textures);
    const { position, uv } =
      "cloud" in this.#picture
        ? cloudShape(
            inputs.of((picture) => picture as CloudPicture),
            this.#picture.cloud.rays !== undefined,
          )
        : flatShape(inputs.of((picture) => picture as FlatPicture));
    const surface = { uv, photo: photoOf(inputs, uv), pixelRatio: inputs.number((picture) => picture.pixelRatio) };
    const paint = inputs.of((picture) => picture.paint);
    const material = new NodeMaterial();
    material.side = DoubleSide;
    material.vertexNode = position;
    material.fragmentNode = vec4(colourOf(this.#picture.paint.kind, paint, surface), 1);
    const mesh = new Mesh(new BufferGeometry(), material);
    mesh.frustumCulled = false;
    return { mesh, inputs };
  }
}

/** A software adapter is far slower than the same machine's WebGL 2. */
async function requestDevice(allowSoftware: boolean): Promise<GPUDevice | undefined> {
  const adapter = navigator.gpu && (await requestAdapter(navigator.gpu));
  return adapter && (allowSoftware || !adapter.info.isFallbackAdapter) ? adapter.requestDevice() : undefined;
}

function photoOf(inputs: Inputs<Sent<Picture>>, uv: Vec2): Vec3 {
  const texels = inputs.texture(({ paint }, textures) => textures.photo(paint.photo));
  const size = inputs.size(({ paint }, textures) => textures.photo(paint.photo).image);
  const drawnWidth = inputs.number((picture) =>
    "cloud" in picture ? cloudGrid(picture).width : picture.placement.width * picture.pixelRatio,
  );
  const magnified = drawnWidth.div(size.x);
  const point = select(magnified.greaterThan(CRISP_FROM), pixelCentre(size, uv), uv);
  return texels.sample(point).level(magnified.log2().negate().sub(0.5).max(0)).rgb;
}
