// The first screen: what to drop, and the samples.
import { useId } from "react";
import { JobProgress } from "../controls/blocks.tsx";
import { Notices } from "../loading/notices.tsx";
import { openSample, SAMPLES } from "../loading/open.ts";
import { NetworkTrouble } from "./backend-badge.tsx";

/** While the server's files are opening, it asks for none. */
export function EmptyPage({ isOpening }: { isOpening: boolean }) {
  const id = useId();
  if (isOpening) {
    return (
      <main className="empty-page">
        <div className="empty-page-content running-jobs">
          <JobProgress kind="open" patient />
        </div>
      </main>
    );
  }
  return (
    <main className="empty-page">
      <div className="empty-page-content">
        <Notices />
        <div className="empty-page-legend" aria-hidden="true">
          <span className="near">too near</span>
          <span className="far">too far</span>
          <span className="doubtful">doubtful</span>
        </div>
        <h2>Drop a photo and its predicted depth map to see where the depth is wrong.</h2>
        <p className="muted">
          Add the truth to score it, or drop whole folders to work through a set.
          <br />
          Your files stay on this machine.
        </p>
        <div className="sample-cards">
          {SAMPLES.map(({ name, description, ...sample }, i) => (
            <button
              key={name}
              type="button"
              aria-label={name}
              aria-describedby={`${id}-${i}`}
              onClick={() => openSample(sample)}
            >
              <strong>{name}</strong>
              <span id={`${id}-${i}`} className="muted">
                {description}
              </span>
            </button>
          ))}
        </div>
        <p className="hint">
          Photos: JPEG, PNG, WebP, HEIC. Depth: a model's grey or colour picture, 16-bit PNG, NPY, NPZ, PFM, PGM, TIFF,
          EXR, HDF5, MAT, COLMAP, Sintel, RealSense. A ZIP of any of these. Recordings: MP4, MOV, WebM, MCAP, ROS bags.
        </p>
        <JobProgress kind="sample" />
        <JobProgress kind="open" />
        <NetworkTrouble />
      </div>
    </main>
  );
}
