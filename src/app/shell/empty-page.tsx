import { useId } from "react";
import { JobProgress } from "../controls/job-progress.tsx";
import { openSample, SAMPLES } from "../loading/samples.ts";
import { NetworkTrouble } from "./network-trouble.tsx";

export function EmptyPage() {
  const id = useId();
  return (
    <main className="empty-page">
      <div className="empty-page-content">
        <div className="empty-page-legend" aria-hidden="true">
          <span className="near">too near</span>
          <span className="far">too far</span>
        </div>
        <h2>Drop a photo and its predicted depth map to see where the depth is wrong.</h2>
        <p className="muted">
          Add the truth to score it, or drop whole folders to work through a set.
          <br />
          Your files stay on this machine.
        </p>
        <div className="sample-cards">
          {SAMPLES.map(({ folder, name, description }) => (
            <button
              key={folder}
              type="button"
              aria-label={name}
              aria-describedby={`${id}-${folder}`}
              onClick={() => openSample(folder)}
            >
              <strong>{name}</strong>
              <span id={`${id}-${folder}`} className="muted">
                {description}
              </span>
            </button>
          ))}
        </div>
        <p className="hint">
          Photos: JPEG, PNG, WebP, HEIC. Depth: 16-bit PNG, NPY, NPZ, PFM, PGM, TIFF, EXR, HDF5, MAT, COLMAP, Sintel,
          RealSense. A ZIP of any of these.
        </p>
        <JobProgress id="sample" />
        <JobProgress id="open" />
        <NetworkTrouble />
      </div>
    </main>
  );
}
