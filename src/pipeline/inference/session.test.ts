import { describe, expect, it, onTestFinished, vi } from "vitest";
import { InputError } from "../../core/input-error.ts";
import type { CorrectionStep, Detection, Detector, DetectRequest } from "../../verdict/types.ts";
import { connectInference } from "./connection.ts";
import { MissingEncoder } from "./fetch-model.ts";
import { serveInference } from "./serve.ts";
import type { InferenceStatus, SessionParts } from "./session.ts";

const request = (name: string) => ({ view: { name } }) as DetectRequest;
const files = { manifest: {}, weights: new Uint8Array(), encoder: new Uint8Array() };

/** The client and the session over a real message channel, with a detector that only logs its work. */
function connect(fetchModel: SessionParts["fetchModel"] = async () => files) {
  const rig = {
    log: [] as string[],
    statuses: [] as InferenceStatus[],
    during: async (_work: string) => {},
    loseDevice() {},
  };
  const work = async (name: string) => {
    rig.log.push(name);
    await rig.during(name);
  };
  const detector: Detector = {
    id: "fake",
    detect: ({ view }) => work(view.name).then(() => ({ milliseconds: rig.log.length }) as Detection),
    async *correct(_, iterations) {
      for (let iteration = 0; iteration <= iterations; iteration++) {
        await work(`step ${iteration}`);
        yield { iteration } as CorrectionStep;
      }
    },
    async adapt(frames) {
      for await (const frame of frames) await work(frame.request.view.name);
      return { detector: "fake", frames: rig.log.length, centre: [], scale: [] };
    },
    dispose() {},
  };
  const startBackend: SessionParts["startBackend"] = async (avoidWebGpu) => {
    if (avoidWebGpu) return { name: "wasm", reason: avoidWebGpu, stop() {} };
    const lost = new Promise<void>((resolve) => Object.assign(rig, { loseDevice: resolve }));
    return { name: "webgpu", reason: "", lost, stop() {} };
  };
  const { port1, port2 } = new MessageChannel();
  onTestFinished(() => port1.close());
  const parts = { fetchModel, startBackend, createDetector: async () => detector };
  serveInference(() => parts, port2);
  const inference = connectInference(port1, { baseUrl: "", onStatus: (status) => void rig.statuses.push(status) });
  const states = () => rig.statuses.map((status) => (status.state === "ready" ? status.backend : status.state));
  return Object.assign(rig, { inference, states });
}

describe("the inference worker", () => {
  it("runs one job at a time, in order, and outlives one that fails", async () => {
    const rig = connect();
    rig.during = async (name) => {
      await new Promise((resolve) => setTimeout(resolve, 5));
      if (name === "a") throw new InputError("a is bad");
      rig.log.push("done");
    };
    const [a] = await Promise.allSettled(["a", "b", "c"].map((name) => rig.inference.detect(undefined, request(name))));
    expect(a).toMatchObject({ reason: { name: "InputError", message: "a is bad" } });
    expect(rig.log).toEqual(["a", "b", "done", "c", "done"]);
  });

  it("never starts a job that was cancelled while it waited", async () => {
    const { inference, log } = connect();
    const controller = new AbortController();
    const first = inference.detect(undefined, request("first"));
    const stale = inference.detect(controller.signal, request("stale"));
    controller.abort();
    await expect(stale).rejects.toMatchObject({ name: "AbortError" });
    await Promise.all([first, inference.detect(undefined, request("last"))]);
    expect(log).toEqual(["first", "last"]);
  });

  it("stops a correction, and reports no step after that", async () => {
    const { inference, log } = connect();
    const controller = new AbortController();
    const onStep = vi.fn(({ iteration }: CorrectionStep) => iteration === 2 && controller.abort());
    await expect(
      inference.correct(controller.signal, { request: request("a"), iterations: 1000 }, onStep),
    ).rejects.toThrow(/abort/);
    await inference.detect(undefined, request("next"));
    expect(onStep).toHaveBeenCalledTimes(3);
    expect(log).not.toContain("step 1000");
  });

  it("asks for an adaptation's frames one by one", async () => {
    const { inference, log } = connect();
    const truth = { width: 1, height: 1, data: Float32Array.of(1) };
    const adaptation = await inference.adapt(undefined, 2, async (index) => ({
      request: request(`frame ${index}`),
      truth,
    }));
    expect([adaptation.frames, log]).toEqual([2, ["frame 0", "frame 1"]]);
  });

  it("tells a missing encoder from a fault, and works once it is supplied", async () => {
    const fetchModel = vi.fn(async () => files);
    fetchModel.mockRejectedValueOnce(new MissingEncoder()).mockRejectedValueOnce(new Error("cut short"));
    const { inference, states } = connect(fetchModel);
    await expect(inference.detect(undefined, request("a"))).rejects.toThrow(/--encoder/);
    await inference.reload(undefined);
    await expect(inference.detect(undefined, request("a"))).rejects.toThrow("cut short");
    await inference.reload(undefined);
    await inference.detect(undefined, request("a"));
    await expect.poll(states).toEqual(["loading", "no-encoder", "loading", "failed", "loading", "webgpu"]);
  });

  it("finishes a correction on a rebuilt device, and reports each step once", async () => {
    const rig = connect();
    rig.during = async () => {
      if (rig.log.length !== 3) return;
      setTimeout(rig.loseDevice, 10);
      throw new Error("mapAsync failed");
    };
    const steps: number[] = [];
    await rig.inference.correct(undefined, { request: request("a"), iterations: 3 }, ({ iteration }) =>
      steps.push(iteration),
    );
    expect(steps).toEqual([0, 1, 2, 3]);
    await expect.poll(rig.states).toEqual(["loading", "webgpu", "loading", "webgpu"]);
  });

  it("trusts no result from a lost device, and goes to WASM when it keeps being lost", async () => {
    const rig = connect();
    rig.during = async () => rig.loseDevice();
    expect(await rig.inference.detect(undefined, request("a"))).toEqual({ milliseconds: 3 });
    await expect.poll(rig.states).toEqual(["loading", "webgpu", "loading", "webgpu", "loading", "wasm"]);
  });
});
