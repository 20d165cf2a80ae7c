import { Command, Option } from "commander";
import { ADAPTED_FRAMES, type BestFit, bestFit, describeBestFit } from "../../calibration/best-fit.ts";
import type { Calibration } from "../../calibration/calibration.ts";
import { type FramePool, openPool, type Watch } from "../../calibration/frame-pool.ts";
import { loadMaps, pairSource } from "../../calibration/reference.ts";
import { readingToSave, savedFitText } from "../../calibration/saved-fit.ts";
import {
  baselineTable,
  crossSceneTable,
  sizeTable,
  stabilityTable,
  studySentences,
} from "../../calibration/study/report.ts";
import { evenlySpaced, SPLITS, type Split } from "../../calibration/study/splits.ts";
import { runStudy } from "../../calibration/study/study.ts";
import type { Study } from "../../calibration/study/types.ts";
import { InputError, isInputError } from "../../depth/input-error.ts";
import { describeProtocol, scoredTruth } from "../../depth/protocol.ts";
import type { Adaptation } from "../../diagnosis/types.ts";
import { Outputs } from "../../node/outputs.ts";
import { detectRequest } from "../../sets/detect-request.ts";
import { ExitStatus } from "../exit-status.ts";
import { withFrameOptions } from "../frame-options.ts";
import { type ModelFlags, openDetectorFrom, withModelOptions } from "../model-options.ts";
import { overwriteOption, repeatable, withProtocolOptions } from "../options.ts";
import { openWithReference, type ReferenceFlags, type ReferenceSet, withFitOptions } from "../reference-options.ts";
import { formatTable, print, showProgress, tell } from "../terminal.ts";

interface CalibrateFlags extends ReferenceFlags, ModelFlags {
  readonly split: Split;
  readonly json?: boolean;
  readonly save?: string;
}

const WATCH: Watch = { onProgress: showProgress };

export function calibrateCommand(): Command {
  const split = "fit on random frames, or on consecutive ones, which is fairer to a video";
  const command = new Command("calibrate")
    .description("fit depth = α · prediction + β, and study how far the fit can be trusted; subfolders are scenes")
    .requiredOption("--pred <path>", "the predictions", repeatable(String))
    .option("--truth <path>", "the reference")
    .addOption(new Option("--sensor <path>", "a sensor's depth as the reference").conflicts("truth"));
  withFitOptions(command, "least-squares; --save takes whichever does best")
    .addOption(new Option("--split <name>", split).choices(SPLITS).default("random"))
    .option("--json", "print the fit and the study as JSON")
    .option("--save <file>", "write the fit, for --adapt and the page")
    .option("--rgb <path>", "the photos: with them, --save fits the detector to this model too")
    .addOption(overwriteOption());
  withFrameOptions(withProtocolOptions(command), ["pred", "truth", "sensor"]);
  return withModelOptions(command).action(calibrate);
}

async function calibrate(flags: CalibrateFlags): Promise<void> {
  if ((flags.truth ?? flags.sensor) === undefined) throw new InputError("Name the reference with --truth or --sensor.");
  const opened = await openWithReference(flags, flags.truth === undefined ? "sensor" : "truth");
  const { set, request, sample } = opened;
  const outputs = new Outputs({ inputs: set.inputs, overwrite: flags.overwrite });
  if (flags.save !== undefined) await outputs.check(flags.save);

  const pool = await openPool(pairSource(set.loader, set.frames, request), WATCH);
  for (const { name, reason } of pool.skipped) reportSkipped(name, reason);
  const { protocol } = request.rule;
  const about = { subject: String(flags.pred), metric: sample.reading.kind === "metric", limits: protocol };
  const study = await runStudy(pool, { ...about, method: flags.fit ?? "least-squares", split: flags.split }, WATCH);

  let saved: BestFit | undefined;
  if (flags.save !== undefined) {
    saved = await bestFit(pool, { ...about, method: flags.fit }, WATCH);
    const { calibration, fit } = saved;
    const adaptation = flags.rgb === undefined ? undefined : await adaptDetector(opened, pool, calibration, flags);
    const frames = pool.frames.map(({ name }) => name);
    await outputs.write(
      flags.save,
      savedFitText({ ...calibration, fit, prediction: readingToSave(sample), frames, adaptation }),
    );
    const detector = adaptation
      ? "It holds the detector's fit to this model."
      : "With --rgb, the detector is fitted too.";
    tell(`Saved to ${flags.save}: ${describeBestFit(saved)} ${detector}`);
  }
  if (!flags.json) return print(studyText(study, describeProtocol(protocol, "none").replace(", no alignment", "")));
  const inputs = { crop: protocol.crop, reading: sample.reading, unpaired: set.unpaired };
  // After --save, α and β are those that --adapt will apply.
  const { alpha, beta, space, fit } = study;
  const chosen = saved && {
    ...saved.calibration,
    fit: saved.fit,
    heldOut: saved.heldOut,
    studied: { alpha, beta, space, fit },
  };
  print(JSON.stringify({ ...study, ...chosen, ...inputs }, null, 2));
}

function studyText(study: Study, protocol: string): string {
  const tables = [sizeTable, baselineTable, crossSceneTable, stabilityTable]
    .map((table) => table(study))
    .filter(({ rows }) => rows.length > 1)
    .map(({ title, rows }) => `${title}\n${formatTable(rows)}`);
  return [[...studySentences(study), `${protocol}.`].join("\n"), ...tables].join("\n\n");
}

async function adaptDetector(
  { set, request }: ReferenceSet,
  pool: FramePool,
  fit: Calibration,
  flags: ModelFlags,
): Promise<Adaptation> {
  const usable = new Set(pool.frames.map(({ name }) => name));
  const withPhoto = set.frames.filter(({ name, photo }) => photo && usable.has(name));
  if (withPhoto.length === 0)
    throw new InputError("No frame with a reference has a photo, so the detector cannot be fitted.");
  const frames = evenlySpaced(withPhoto, ADAPTED_FRAMES);
  async function* examples() {
    let used = 0;
    for (const [index, frame] of frames.entries()) {
      showProgress("Fitting the detector", index, frames.length);
      try {
        const { reference } = await loadMaps(set.loader, frame, request);
        const loaded = await set.load(frame, ["photo", "prediction"]);
        yield { request: detectRequest(loaded, [], { fit }), truth: scoredTruth(reference, request.rule.protocol) };
        used++;
      } catch (error) {
        if (!isInputError(error)) throw error;
        reportSkipped(frame.name, error.message);
      }
    }
    if (used === 0) throw new InputError("None of the photos could be used, so the detector cannot be fitted.");
  }
  const detector = await openDetectorFrom(flags);
  try {
    return await detector.adapt(examples());
  } finally {
    detector.dispose();
  }
}

function reportSkipped(name: string, reason: string): void {
  tell(`Skipped ${name}. ${reason}`);
  process.exitCode = ExitStatus.someFramesFailed;
}
