// A canvas that the viewer keeps up to date.
import { type CSSProperties, useEffect, useRef, useState } from "react";
import { type Picture, samePicture } from "../../viewer/paint.ts";
import { sketchOf } from "../../viewer/sketch.ts";
import { errorText } from "../state/view.ts";
import { viewer } from "../workers/clients.ts";

interface PictureCanvasProps {
  readonly label: string;
  readonly picture: Picture;
  readonly style?: CSSProperties;
  /** While this holds the viewer is not asked, and a sketch stands in. */
  readonly sketches?: boolean;
}

function show(canvas: HTMLCanvasElement, bitmap: ImageBitmap): void {
  Object.assign(canvas, { width: bitmap.width, height: bitmap.height });
  canvas.getContext("bitmaprenderer")?.transferFromImageBitmap(bitmap);
}

/** Draws when the picture differs from the one on show. It is `aria-busy` until it has caught up. */
export function PictureCanvas({ label, picture, style, sketches }: PictureCanvasProps) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const job = useRef<{ wanted: Picture; drawn?: Picture; sketched?: Picture; running: boolean }>({
    wanted: picture,
    running: false,
  }).current;
  const [failure, setFailure] = useState<string>();

  const catchUp = async () => {
    const element = canvas.current;
    if (!element) return;
    const sketch = sketches && !samePicture(job.sketched, picture) && sketchOf(picture);
    if (sketch) {
      job.sketched = picture;
      show(element, sketch);
      viewer.startRound();
    }
    const markBusy = () => Object.assign(element, { ariaBusy: String(!samePicture(job.sketched, job.wanted)) });
    if (sketches || job.running) return void markBusy();
    job.running = true;
    while (canvas.current && !samePicture(job.drawn, job.wanted)) {
      markBusy();
      try {
        const bitmap = await viewer.draw(() => {
          if (!canvas.current) throw new Error("The pane was closed before its turn.");
          job.drawn = job.wanted;
          return job.wanted;
        });
        job.sketched = undefined;
        show(element, bitmap);
        setFailure(undefined);
      } catch (error) {
        setFailure(errorText(error));
      }
    }
    element.ariaBusy = "false";
    job.running = false;
  };

  useEffect(() => {
    job.wanted = picture;
    void catchUp();
    return viewer.onLoss(() => {
      job.drawn = undefined;
      void catchUp();
    });
  });

  return (
    <>
      <canvas ref={canvas} role="img" aria-label={label} style={style} hidden={failure !== undefined} />
      {failure && <p className="pane-message">The picture could not be drawn. {failure}</p>}
    </>
  );
}
