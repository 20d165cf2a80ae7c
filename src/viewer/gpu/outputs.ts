// Takes what was drawn off the canvas, at a pace at which a slow GPU builds no queue.
import { promptly } from "../../core/gpu-wait.ts";

export interface Output {
  /** Of a texture. */
  readonly longestSide: number;
  take(): Promise<ImageBitmap>;
}

/** A round of the panes goes out with no wait between them. */
const MOST_UNFINISHED = 4;

/** WebGPU throws for few of its errors. It draws nothing instead, which `onError` hears of. */
export function webGpuOutput(canvas: OffscreenCanvas, device: GPUDevice, onError: () => void): Output {
  device.addEventListener("uncapturederror", onError);
  // three.js takes a pipeline's error for itself, and only logs it.
  const popErrorScope = device.popErrorScope.bind(device);
  device.popErrorScope = async () => {
    const error = await popErrorScope();
    if (error) onError();
    return error;
  };
  const context = canvas.getContext("webgpu") as GPUCanvasContext;
  const unfinished: Promise<unknown>[] = [];
  return {
    longestSide: device.limits.maxTextureDimension2D,
    async take() {
      unfinished.push(device.queue.onSubmittedWorkDone());
      const configuration = context.getConfiguration();
      const bitmap = canvas.transferToImageBitmap();
      // Firefox unconfigures the context at each transfer.
      if (configuration) context.configure(configuration);
      if (unfinished.length > MOST_UNFINISHED) await promptly(device, Promise.resolve(unfinished.shift()));
      return bitmap;
    },
  };
}

export function webGlOutput(canvas: OffscreenCanvas): Output {
  const context = canvas.getContext("webgl2") as WebGL2RenderingContext;
  return {
    longestSide: context.getParameter(context.MAX_TEXTURE_SIZE),
    async take() {
      // Browsers return from WebGL's own `finish` at once, but must wait to read a pixel.
      context.readPixels(0, 0, 1, 1, context.RGBA, context.UNSIGNED_BYTE, new Uint8Array(4));
      return canvas.transferToImageBitmap();
    },
  };
}
