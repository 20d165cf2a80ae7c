// `fuse`: fills a sensor's gaps from the calibrated prediction.
import { Command, Option } from "commander";
import { describeCalibration } from "../../core/fit/calibration.ts";
import { InputError } from "../../core/input-error.ts";
import type { DiskSet } from "../../node/open-set.ts";
import { OutFolder } from "../../node/out-folder.ts";
import { fuseFrames } from "../../pipeline/fuse.ts";
import { mapSuffix } from "../../pipeline/map-output.ts";
import { modelPlan } from "../../pipeline/plan.ts";
import { gather, refuseEmptyRun, rowsOf } from "../../pipeline/run.ts";
import { outcomeOf } from "../../pipeline/workers/serve.ts";
import { withFrameOptions } from "../frame-options.ts";
import { watchRun, withSet } from "../open-set.ts";
import { overwriteOption, repeatable, threadsOption, withProtocolOptions } from "../options.ts";
import { type OutputFlags, outputFrom, withOutputOptions } from "../output-options.ts";
import { fittingJob, fittingNeeds, type ReferenceFlags, refusal, withFitOptions } from "../reference-options.ts";
import { formatTable, print, tell } from "../terminal.ts";

interface FuseFlags extends ReferenceFlags, OutputFlags {
  readonly out: string;
  readonly json?: boolean;
}

export function fuseCommand(): Command {
  const adapt = "take α and β from a file of `calibrate --save`, in place of a fit to each frame's sensor";
  const command = new Command("fuse")
    .description("keep a sensor's depth where it is confident, and fill the rest from the calibrated prediction")
    .requiredOption("--pred <path>", "the predictions", repeatable(String))
    .requiredOption("--sensor <path>", "the sensor's depth")
    .requiredOption("--out <folder>", "gets NAME.npy, in metres, and NAME.source.png");
  withFitOptions(withOutputOptions(command), "robust")
    .addOption(new Option("--adapt <file>", adapt).conflicts(["fit", "space"]))
    .option("--no-blend", "fill with α · prediction + β as it is, and do not correct it by the sensor around each gap")
    .option("--rgb <path>", "the photos, which name the frames, guide the filling and show whether the sensor lines up")
    .option("--json", "print each frame's fit and counts as JSON")
    .addOption(threadsOption())
    .addOption(overwriteOption());
  return withFrameOptions(withProtocolOptions(command), ["pred", "sensor"]).action((flags: FuseFlags) =>
    withSet(flags, fittingNeeds(flags, "sensor"), (set) => fuseSet(flags, set)),
  );
}

async function fuseSet(flags: FuseFlags, set: DiskSet): Promise<void> {
  const { frames, plan } = set;
  if (flags.enlarge && flags.rgb === undefined)
    throw new InputError("--enlarge needs the photos. Name them with --rgb.");
  const output = outputFrom(flags);
  const job = { ...(await fittingJob(set)).job, calibration: modelPlan(plan, set.models[0]).calibration, output };
  const out = new OutFolder(set, {
    ...flags,
    folder: flags.out,
    inputs: set.inputs,
    command: "fuse",
    suffixes: [mapSuffix(output), ".source.png"],
  });
  await out.check();
  const settings = [plan.options.sensor, plan.options.confidence, plan.fitting, plan.protocol, job.calibration];
  await out.begin(output ? [...settings, output] : settings, tell);

  async function* written() {
    let index = 0;
    for await (const { result, problem } of fuseFrames(undefined, set.tasks, job)) {
      const frame = frames[index++];
      const write = async () => {
        if (!result) throw new InputError(problem);
        if (result.refusal) throw refusal(frame.predictions[0].file.path, result.refusal, job.request.holds);
        const { calibration, counts, files = {}, borrowedFit } = result;
        const fit = describeCalibration(calibration);
        if (borrowedFit) tell(`${frame.name}: It cannot be fitted alone, so the set's fit is used: ${fit}.`);
        await out.write(frame, files);
        const { alpha, beta, space, holds } = calibration;
        return { name: frame.name, alpha, beta, space, holds, ...counts };
      };
      yield await outcomeOf(out.discardingOnFailure(frame, write()));
    }
  }
  const { done: fused, skipped } = await gather(rowsOf(set), written(), watchRun(set, {}));
  refuseEmptyRun({ frameCount: frames.length, skipped });
  await out.end();
  const done = fused.map(({ result }) => result);

  if (flags.json)
    return print(JSON.stringify({ formatVersion: 1, blend: flags.blend, frames: done, skipped }, null, 2));
  const total = (key: "kept" | "filled" | "missing" | "outOfRange") => done.reduce((sum, row) => sum + row[key], 0);
  const pixels = total("kept") + total("filled") + total("missing");
  const line = (label: string, count: number) => [label, `${((100 * count) / pixels).toFixed(1)} %`];
  print(
    formatTable([
      ["Frames", String(done.length)],
      line("Kept from the sensor", total("kept")),
      line("Filled from the prediction", total("filled")),
      line("Left missing: no prediction", total("missing") - total("outOfRange")),
      line("Left missing: pushed out of range", total("outOfRange")),
    ]),
  );
}
