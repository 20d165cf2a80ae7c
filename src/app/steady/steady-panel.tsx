// The Steady panel: how much a clip flickers and drifts, where, and its steadied maps as a download.
import { useEffect, useState } from "react";
import { formatCount } from "../../core/format-count.ts";
import { InputError } from "../../core/input-error.ts";
import { MAP_FORMATS, type MapFormat } from "../../export/map-formats.ts";
import type { ZipEntry } from "../../export/zip.ts";
import type { PngCoding } from "../../formats/png-writer.ts";
import { mapSuffix } from "../../pipeline/map-output.ts";
import {
  type AgreedClip,
  type ClipFlicker,
  describeFlicker,
  flickerJson,
  steadiedFrames,
} from "../../pipeline/steady.ts";
import { JobProgress, Note, Section } from "../controls/blocks.tsx";
import { Button } from "../controls/buttons.tsx";
import { Select } from "../controls/fields.tsx";
import { type Export, save, withModelName } from "../exporting/export.ts";
import { distinctNames, safePath } from "../exporting/files.ts";
import { useInspection } from "../state/inspection.ts";
import { obtain } from "../state/results.ts";
import { showLayer, useView } from "../state/view.ts";
import { frameWorker, setWorkers } from "../workers/clients.ts";
import { flickerWork, obstacleToSteadying, useFlicker } from "./flicker-work.ts";

const FORMATS = MAP_FORMATS.map((value) => ({ value, label: value.toUpperCase() }));

export function SteadyPanel() {
  const inspection = useInspection();
  const { clip, whole, isRunning, isPossible } = useFlicker();
  const obstacle = obstacleToSteadying(inspection);
  useEffect(() => {
    showLayer("flicker");
    return () => useView.setState(({ guest }) => ({ guest: guest === "flicker" ? undefined : guest }));
  }, []);
  return (
    <>
      <Section title="Flicker">
        {obstacle ? <Note>{obstacle}</Note> : whole ? <Findings found={whole} /> : <Waiting />}
        <JobProgress kind="flicker" />
        {isPossible && !whole && !isRunning && (
          <Button look="primary" onClick={() => obtain(flickerWork(inspection))}>
            Measure the flicker
          </Button>
        )}
      </Section>
      {clip && whole && !obstacle && <Download clip={clip} found={whole} />}
    </>
  );
}

function Waiting() {
  return (
    <p className="hint">
      Each surface is followed from frame to frame, to see how its depth changes beyond what the camera’s motion
      explains.
    </p>
  );
}

function Findings({ found }: { found: ClipFlicker }) {
  const { skipped } = found;
  return (
    <>
      <p>{describeFlicker(found).join(" ")}</p>
      {skipped.length > 0 && (
        <Note tone="warning">
          {formatCount(skipped.length, "frame")} could not be used. {skipped[0].reason}
        </Note>
      )}
      <div className="row">
        <Button onClick={() => showLayer("flicker")}>Show where</Button>
        <Button onClick={() => showLayer("steadied")}>Show it steadied</Button>
      </div>
      <p className="hint">Steady depth can still be wrong. The Detect panel judges that.</p>
    </>
  );
}

function Download({ clip, found }: { clip: AgreedClip; found: ClipFlicker }) {
  const inspection = useInspection();
  const [format, setFormat] = useState<MapFormat>("npy");
  const file = `${withModelName(inspection, "steadied")}.zip`;
  return (
    <Section title="Download">
      <Select label="Format" value={format} options={FORMATS} onChange={setFormat} />
      <Button look="primary" onClick={() => save(steadiedZip(file, clip, found, format))}>
        Save the steadied maps
      </Button>
      <JobProgress kind={`export ${file}`} />
      <p className="hint">
        A ZIP with one map for each frame, {clip.values.inMetres ? "in metres" : "all on one scale"}, and the figures as
        JSON.
      </p>
    </Section>
  );
}

function steadiedZip(file: string, agreed: AgreedClip, found: ClipFlicker, format: MapFormat): Export {
  const clip = { ...agreed, plan: { ...agreed.plan, output: { format } } };
  return {
    label: "Steadied maps",
    file,
    make({ signal, report }) {
      async function* entries(): AsyncGenerator<ZipEntry, undefined> {
        const distinct = distinctNames();
        let [done, png] = [0, undefined as PngCoding | undefined];
        for await (const { row, file: map, problem } of steadiedFrames(signal, setWorkers, clip, { wants: "files" })) {
          if (!map) throw new InputError(problem);
          png ??= map.png;
          yield { path: `steadied/${distinct(safePath(row.name))}${mapSuffix({ format })}`, bytes: map.bytes };
          report(++done, clip.frames.length);
        }
        yield { path: "flicker.json", bytes: new TextEncoder().encode(flickerJson(found, { png })) };
      }
      const all = entries();
      return frameWorker.zip(signal, undefined, async () => (await all.next()).value);
    },
  };
}
