// The badge that names the network's backend, and the note for when there is no network.
import { Cpu, TriangleAlert } from "lucide-react";
import type { InferenceStatus } from "../../pipeline/inference/session.ts";
import { BenchmarkButton } from "../benchmark/benchmark-button.tsx";
import { Note } from "../controls/blocks.tsx";
import { Button } from "../controls/buttons.tsx";
import { BACKEND_NAMES, formatShare } from "../controls/format.ts";
import { Popover } from "../controls/overlays.tsx";
import { useInspection } from "../state/inspection.ts";
import { showError, useView } from "../state/view.ts";
import { network } from "../workers/clients.ts";

export function BackendBadge() {
  const { hasNetwork, verdict } = useInspection();
  const status = useView((view) => view.network);
  const milliseconds = verdict?.detection.milliseconds;
  const Icon = hasNetwork ? Cpu : TriangleAlert;
  const trigger = (
    <span className="row muted backend-badge">
      <Icon />
      {summary(status, milliseconds)}
    </span>
  );
  return (
    <Popover trigger={trigger}>
      {status.state === "loading" && <p>The network is loading. Scores against the truth do not wait for it.</p>}
      {status.state === "ready" && <p>{status.reason}</p>}
      {status.state === "ready" && <BenchmarkButton />}
      <NetworkTrouble />
      <p className="hint">
        Everything runs on this machine, and your files never leave it.{" "}
        <a href="licences.txt" target="_blank" rel="noopener">
          Licences
        </a>
      </p>
    </Popover>
  );
}

function summary(status: InferenceStatus, milliseconds: number | undefined): string {
  switch (status.state) {
    case "loading":
      return status.total > 0 ? `Loading ${formatShare(status.loaded / status.total)}` : "Loading";
    case "no-encoder":
      return "No encoder";
    case "failed":
      return "No detector";
    case "ready": {
      const name = BACKEND_NAMES[status.backend];
      if (milliseconds === undefined) return name;
      return `${name} · ${milliseconds < 1000 ? `${Math.round(milliseconds)} ms` : `${(milliseconds / 1000).toFixed(1)} s`}`;
    }
  }
}

/** Says why there is no detector and how to supply it; nothing while there is one. */
export function NetworkTrouble() {
  const status = useInspection().network;
  if (status.state !== "no-encoder" && status.state !== "failed") return null;
  return (
    <Note tone="warning">
      <div className="stack">
        <p>{status.message}</p>
        <p>Scores, true errors and calibration need only the truth, and still work.</p>
        <div>
          <Button onClick={() => network.reload(undefined).catch(showError)}>Try again</Button>
        </div>
      </div>
    </Note>
  );
}
