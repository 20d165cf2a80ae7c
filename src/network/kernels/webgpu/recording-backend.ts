// Records a forward pass on WebGPU, so that it can be replayed.

import { WebGPUBackend, type WebGPUProgram } from "@tensorflow/tfjs-backend-webgpu";
import * as tf from "@tensorflow/tfjs-core";
import { promptly } from "../../../core/gpu-wait.ts";
import { GpuFailure } from "../../webgpu-adapter.ts";
import { type Maps, roundUp } from "../kernels.ts";
import type { Steps } from "../pass.ts";

/** A tensor's data, as a recording knows it. With neither `values` nor `buffer`, an input or a dispatch fills it. */
export interface TensorSlot {
  readonly bytes: number;
  /** A constant that was made on the host. */
  readonly values?: Float32Array | Int32Array;
  /** Weights, which outlive the recording. */
  readonly buffer?: GPUBuffer;
}

export interface Dispatch {
  readonly pipeline: Promise<GPUComputePipeline>;
  readonly workgroups: readonly [number, number, number];
  /** In the order of their bindings, so the output comes first. */
  readonly slots: readonly TensorSlot[];
  readonly uniforms: ArrayBuffer;
}

export interface Recording {
  readonly inputs: readonly TensorSlot[];
  readonly dispatches: readonly Dispatch[];
  readonly outputs: readonly TensorSlot[];
}

const ERROR_KINDS = ["validation", "out-of-memory", "internal"] as const;
const COMPILE_ONLY = "WEBGPU_ENGINE_COMPILE_ONLY";

/** tfjs's backend, which can also note its dispatches down in place of running them, and reads no result past an error. */
export class RecordingBackend extends WebGPUBackend {
  #tape?: { readonly dispatches: Dispatch[]; readonly slots: Map<object, TensorSlot> };
  #firstError: Promise<GPUError | null | undefined> = Promise.resolve(null);

  constructor(device: GPUDevice, info: GPUAdapterInfo) {
    super(device, info);
    this.#watchForErrors();
  }

  /** Runs nothing and allocates nothing. The shaders start to compile, all at once. */
  record(steps: Steps, shapes: readonly Maps["shape"][]): Recording {
    // tfjs may still be holding back the upload of some weights.
    this.ensureCommandEncoderReady();
    this.endComputePassEncoder();
    this.submitQueue();
    const dispatches: Dispatch[] = [];
    let recording!: Recording;
    this.#tape = { dispatches, slots: new Map() };
    tf.env().set(COMPILE_ONLY, true);
    try {
      tf.tidy(() => {
        const inputs = shapes.map((shape) => this.makeTensorInfo(shape, "float32"));
        const outputs = steps(...inputs.map((input) => tf.engine().makeTensorFromTensorInfo(input) as Maps));
        recording = { inputs: this.#slotsOf(inputs), dispatches, outputs: this.#slotsOf(outputs) };
      });
    } finally {
      tf.env().set(COMPILE_ONLY, false);
      this.#tape = undefined;
    }
    return recording;
  }

  override runWebGPUProgram(
    program: WebGPUProgram,
    inputs: tf.TensorInfo[],
    dtype: tf.DataType,
    uniforms: Uniform[] = [],
    target?: tf.TensorInfo,
  ): tf.TensorInfo {
    if (!this.#tape) return super.runWebGPUProgram(program, inputs, dtype, uniforms, target);
    // tfjs keeps a promise under this key, which a dispatch outside a recording could not use.
    program.shaderKey = `recorded_${program.shaderKey}`;
    const output = super.runWebGPUProgram(program, inputs, dtype, uniforms, target);
    if (!program.pipeline) return output;
    const pipeline = Promise.resolve(program.pipeline);
    // Whoever plays the recording hears of a failure. One that was cut short by an error is never played.
    pipeline.catch(() => {});
    this.#tape.dispatches.push({
      pipeline,
      workgroups: program.dispatch,
      slots: this.#slotsOf([output, ...inputs]),
      uniforms: packUniforms(program, [...inputs, output], uniforms),
    });
    return output;
  }

  override uploadToGPU(dataId: object): void {
    if (!this.#tape) super.uploadToGPU(dataId);
  }

  override shouldExecuteOnCPU(inputs: tf.TensorInfo[], sizeThreshold?: number): boolean {
    return !this.#tape && super.shouldExecuteOnCPU(inputs, sizeThreshold);
  }

  override getBufferData(buffer: GPUBuffer): Promise<ArrayBuffer> {
    return this.checked(super.getBufferData(buffer));
  }

  /** After an error, such as lack of memory, a device goes on and returns zeros. So it is then treated as lost. */
  async checked<T>(work: Promise<T>): Promise<T> {
    const errors = [this.#firstError, ...ERROR_KINDS.map(() => this.device.popErrorScope())];
    this.#firstError = Promise.all(errors).then((all) => all.find(Boolean));
    this.#watchForErrors();
    const [[outcome], error] = await Promise.all([Promise.allSettled([promptly(this.device, work)]), this.#firstError]);
    if (outcome.status === "fulfilled" && !error) return outcome.value;
    this.device.destroy();
    const { message } = error ?? (outcome as PromiseRejectedResult).reason;
    throw new GpuFailure(message.split("\n")[0] || "its device was lost");
  }

  #watchForErrors(): void {
    for (const kind of ERROR_KINDS) this.device.pushErrorScope(kind);
  }

  #slotsOf(tensors: readonly tf.TensorInfo[]): TensorSlot[] {
    const slots = this.#tape?.slots;
    return tensors.map(({ dataId }) => {
      const slot = slots?.get(dataId) ?? this.#describe(dataId);
      slots?.set(dataId, slot);
      return slot;
    });
  }

  #describe(dataId: object): TensorSlot {
    const { shape, dtype, values, resource } = this.tensorMap.get(dataId);
    const bytes = 4 * tf.util.sizeFromShape(shape);
    if (resource) return { bytes, buffer: resource as GPUBuffer };
    if (!values) return { bytes };
    return { bytes, values: dtype === "float32" ? (values as Float32Array) : Int32Array.from(values as Int32Array) };
  }
}

interface Uniform {
  type: string;
  data: number[];
}

/** The bytes of the `Uniforms` struct that tfjs declares for a program. It keeps its own packing private. */
function packUniforms(program: WebGPUProgram, tensors: tf.TensorInfo[], own: readonly Uniform[]): ArrayBuffer {
  const integers = (data: number[]) => ({ type: "int32", data });
  const size = tf.util.sizeFromShape(program.outputShape) / (program.outputComponent ?? 1);
  const fields = [
    { type: "float32", data: [Number.NaN] },
    { type: "float32", data: [Number.POSITIVE_INFINITY] },
    ...tensors.flatMap(({ shape }) => [integers(shape), integers(tf.util.computeStrides(shape))]),
    ...(program.size ? [integers([size])] : []),
    ...own,
  ];
  const floats = new Float32Array(8 * fields.length);
  const words = new Int32Array(floats.buffer);
  let end = 0;
  for (const { type, data } of fields) {
    const values = data.length > 0 ? data : [1];
    const start = roundUp(end, values.length > 2 ? 4 : values.length);
    (type === "float32" ? floats : words).set(values, start);
    // Five or six numbers are a struct, and what follows one starts on a multiple of 16 bytes.
    end = start + (values.length > 4 ? 8 : values.length);
  }
  return floats.buffer.slice(0, 4 * roundUp(end, 4));
}
