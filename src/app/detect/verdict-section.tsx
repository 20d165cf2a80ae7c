// The verdict in plain sentences: what was found, the scale, what it rests on, and what would make it stronger.
import { useState } from "react";
import { nearSwitch } from "../../dataset/meaning/direction.ts";
import { LIMITS } from "../../verdict/abilities.ts";
import { describeThreshold } from "../../verdict/classes.ts";
import { reliabilityOf } from "../../verdict/reliability.ts";
import { describeScale } from "../../verdict/scale.ts";
import { describeReliability, describeVerdict } from "../../verdict/sentences.ts";
import type { Detection } from "../../verdict/types.ts";
import { Note, Section } from "../controls/blocks.tsx";
import { Button } from "../controls/buttons.tsx";
import { Checkbox } from "../controls/fields.tsx";
import { formatShare } from "../controls/format.ts";
import { NetworkTrouble } from "../shell/backend-badge.tsx";
import { useInspection } from "../state/inspection.ts";
import { useView } from "../state/view.ts";
import { setOptions } from "../state/wanted.ts";
import type { ErrorFigures } from "../workers/error-figures.ts";

export interface FiguresProps {
  readonly figures?: ErrorFigures & { readonly detection?: Detection };
  /** They are of the last frame or settings, and stay for the moment that the next take, so the panel does not jump. */
  readonly stale: boolean;
}

export function VerdictSection({ figures, stale }: FiguresProps) {
  const { verdict, network, abilities, scaleNotes } = useInspection();
  const detection = verdict && figures?.detection;
  const shares = figures?.predicted?.shares;
  if (!detection || !shares) {
    return (
      <Section title="Verdict">
        <NoVerdict />
        <NearSwitch />
      </Section>
    );
  }
  const { found, restsOn, stronger } = describeVerdict(shares, figures.threshold, detection.evidence);
  const measured = network.state === "ready" ? reliabilityOf(network.manifest, detection) : undefined;
  return (
    <Section title="Verdict">
      <div className={stale ? "verdict stack stale" : "verdict stack"} aria-busy={stale}>
        <p className="found">{found.replace(/ (?=%|m\b)/g, "\u00a0")}</p>
        <p>
          {restsOn} {abilities.adapts && <span className="muted">{stronger}</span>}
        </p>
      </div>
      {[...new Set([...detection.evidence.notes, ...scaleNotes])].map((note) => (
        <Note key={note} tone="warning">
          {note}
        </Note>
      ))}
      <NearSwitch />
      <ScaleNote />
      <p className="hint">
        {abilities.fixedThreshold === undefined
          ? `An error counts from t = ${describeThreshold(figures.threshold)}${figures.threshold.unit === "percent" ? " of the depth" : ""}, the threshold in the top bar.`
          : LIMITS.threshold(abilities.fixedThreshold)}{" "}
        {(measured && describeReliability(measured)) ?? "How often a verdict of this kind holds has not been measured."}
      </p>
    </Section>
  );
}

/** Says why there is no verdict yet. */
export function NoVerdict() {
  const { hasNetwork, obstacle, detectAgain } = useInspection();
  const status = useView((view) => view.network);
  if (!hasNetwork) return <NetworkTrouble />;
  if (obstacle) return <Note>{obstacle}</Note>;
  if (detectAgain) return <Button onClick={detectAgain}>Look for errors</Button>;
  const share = status.state === "loading" && status.total > 0 ? status.loaded / status.total : undefined;
  const words = status.state === "loading" ? "Loading the network" : "Looking for errors";
  return (
    <div className="row note">
      <span className="grow muted">{share === undefined ? `${words}…` : `${words}: ${formatShare(share)}`}</span>
      <progress aria-label={words} value={share} />
    </div>
  );
}

function NearSwitch() {
  const { prediction, isReviewed, obstacle, verdict } = useInspection();
  // The map is read again before the switch can show its new state, so until then it shows what was asked for.
  const [asked, setAsked] = useState<{ of: unknown; on: boolean }>();
  const near = prediction && nearSwitch(prediction);
  if (!near || obstacle || !(isReviewed || asked)) return null;
  const isPending = asked?.of === prediction;
  const flip = (on: boolean) => {
    if (isPending) return;
    setAsked({ of: prediction, on });
    setOptions(prediction, near.change);
  };
  const levels = prediction.assumptions
    .filter(({ text }) => text.includes("levels"))
    .map(({ text }) => ` It is ${text}.`);
  return (
    <div>
      <Checkbox label={near.label} value={isPending ? asked.on : near.on} onChange={flip} />
      <p className="hint">
        {!verdict?.job.calibration &&
          (verdict?.detection.points?.used
            ? "This map has no unit of its own. The measured depth puts it in metres, and its shape is judged."
            : "This map has no unit, so its shape is judged and its scale is not.")}
        {levels}
      </p>
    </div>
  );
}

/** Whether metres or the shape alone is judged, why, and the one click that changes it. */
function ScaleNote() {
  const { model, prediction, verdict, scale, threshold, plan, judging, abilities } = useInspection();
  const onShape = threshold.unit === "percent";
  if (prediction?.reading.kind !== "metric" && !verdict?.job.calibration) return null;
  const toggle = () => setOptions({ role: "prediction", model }, { shapeOnly: !onShape });
  const isAligned = plan.models[model]?.align !== undefined;
  const why = isAligned ? "The model is aligned to its truth" : "That doubt would drown the rest";
  if (!scale && !abilities.judgesShape) return null;
  return (
    <Note>
      <div className="stack scale-note">
        <p>
          {scale && `Scale: the map is ${describeScale(scale)}. `}
          {!onShape && "The masks count errors of scale and of shape together."}
          {onShape &&
            (judging === plan ? (
              <strong>Only the shape is judged.</strong>
            ) : (
              <>
                {why}, so <strong>only the shape is judged.</strong>
              </>
            ))}
        </p>
        {abilities.judgesShape && (
          <Button onClick={toggle}>{onShape ? "Judge it in metres" : "Judge its shape alone"}</Button>
        )}
      </div>
    </Note>
  );
}
