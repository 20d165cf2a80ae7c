// A canvas that the viewer keeps up to date.
import { type CSSProperties, useEffect, useRef, useState } from "react";
import { type Picture, samePicture } from "../../viewer/paint.ts";
import { errorText } from "../state/view.ts";
import { viewer } from "../workers/clients.ts";

interface PictureCanvasProps {
  readonly label: string;
  readonly picture: Picture;
  readonly style?: CSSProperties;
  /** Nothing is drawn until this is false. */
  readonly waits?: boolean;
}

/** Draws when the picture differs from the one on show. It is `aria-busy` until it has caught up. */
export function PictureCanvas({ label, picture, style, waits }: PictureCanvasProps) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const job = useRef<{ wanted: Picture; drawn?: Picture; running: boolean }>({
    wanted: picture,
    running: false,
  }).current;
  const [failure, setFailure] = useState<string>();

  const catchUp = async () => {
    const element = canvas.current;
    if (!element || job.running) return;
    if (waits) return void Object.assign(element, { ariaBusy: "true" });
    job.running = true;
    while (canvas.current && !samePicture(job.drawn, job.wanted)) {
      element.ariaBusy = "true";
      try {
        const bitmap = await viewer.draw(() => {
          if (!canvas.current) throw new Error("The pane was closed before its turn.");
          job.drawn = job.wanted;
          return job.wanted;
        });
        Object.assign(element, { width: bitmap.width, height: bitmap.height });
        element.getContext("bitmaprenderer")?.transferFromImageBitmap(bitmap);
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
