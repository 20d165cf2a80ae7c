// The frame's files, each with its role and with how it was read.
import "./loading.css";
import { ArrowLeftRight, ChevronDown, Plus, X } from "lucide-react";
import { FileButton, IconButton } from "../controls/buttons.tsx";
import { Select } from "../controls/fields.tsx";
import { Popover } from "../controls/overlays.tsx";
import { useInspection } from "../state/inspection.ts";
import { assignFiles, useWanted } from "../state/wanted.ts";
import { pickedFiles } from "./file-lists.ts";
import { closeFiles, openFiles } from "./open.ts";
import { ReadingMenu } from "./reading-menu.tsx";
import { UnusedFiles } from "./unused-files.tsx";
import { assignment, filesOf, reassign, USE_OPTIONS, USES, type Use, type UsedFile } from "./uses.ts";

/** These lie behind a button, so that the strip stays on one line. */
const LESSER_USES: readonly Use[] = ["confidence", "mask", "secondPhoto", "secondPrediction"];

function changeUse(from: UsedFile, to: Use): void {
  assignFiles(reassign(useWanted.getState().files.set.frames, from, to));
}

export function FileStrip() {
  const { frame, model } = useInspection();
  // Other models' files show when their model does.
  const files = frame ? filesOf(frame).filter((file) => (file.model ?? model) === model) : [];
  const lesser = files.filter(({ use }) => LESSER_USES.includes(use));
  const prediction = files.find(({ use }) => use === "prediction");
  return (
    <section className="file-strip" aria-label="Files">
      <ul className="grow">
        {files
          .filter((used) => !lesser.includes(used))
          .map((used) => (
            <li key={used.use} className="row file-entry">
              {used.use === "truth" && prediction && (
                <IconButton
                  label="Swap prediction and truth"
                  icon={ArrowLeftRight}
                  onClick={() => changeUse(prediction, "truth")}
                />
              )}
              <FileChip {...used} />
            </li>
          ))}
        {lesser.length > 0 && (
          <li>
            <Popover
              trigger={
                <>
                  {frame?.partner ? "Second view" : frame?.confidence ? "Confidence" : "Mask"} <ChevronDown />
                </>
              }
            >
              {lesser.map((used) => (
                <FileChip key={used.use} {...used} />
              ))}
            </Popover>
          </li>
        )}
      </ul>
      <UnusedFiles />
      <FileButton pick="files" look="quiet" onFiles={(added) => openFiles(pickedFiles(added), { keep: true })}>
        <Plus /> Add
      </FileButton>
      <IconButton label="Close all" icon={X} onClick={closeFiles} />
    </section>
  );
}

function FileChip(used: UsedFile) {
  const { use, model, file } = used;
  const { role } = USES[use];
  const topics = useWanted(({ files }) => files.set.topics) ?? [];
  const topic = topics.find(({ path }) => path === file.path);
  const rivals = topics.filter(({ bag, holdsPhotos }) => bag === topic?.bag && holdsPhotos === topic.holdsPhotos);
  const name = topic?.name ?? file.path.split("/").slice(-2).join("/");
  return (
    <div className="file-chip">
      <Select
        label={`Role of ${name}`}
        hideLabel
        value={use}
        options={USE_OPTIONS}
        onChange={(to) => changeUse(used, to)}
      />
      {topic && rivals.length > 1 ? (
        <Select
          label={`Topic of ${topic.bag} for the ${USES[use].label.toLowerCase()}`}
          hideLabel
          value={file.path}
          options={rivals.map(({ path, name }) => ({ value: path, label: name }))}
          onChange={(path) =>
            assignFiles({ [file.path]: { role: "ignored" }, [path]: assignment(use, undefined, model) })
          }
        />
      ) : (
        <span className="truncate" title={file.path}>
          <bdi>{name}</bdi>
        </span>
      )}
      {role !== "photo" && role !== "mask" && role !== "ignored" && use !== "secondPrediction" && (
        <ReadingMenu role={role} model={model} path={file.path} />
      )}
    </div>
  );
}
