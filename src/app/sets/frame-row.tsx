// One row of the table of frames, with its thumbnail.
import { memo, useCallback } from "react";
import type { Photo } from "../../core/depth-map.ts";
import type { Frame } from "../../dataset/frame.ts";
import type { FrameOptions } from "../../dataset/options.ts";
import { useResult } from "../state/results.ts";
import { setWorkers, viewer } from "../workers/clients.ts";
import { showFrame } from "./listing.ts";

export const rowId = (index: number) => `frame-row-${index}`;

interface FrameRowProps {
  readonly filesId: number;
  readonly frame: Frame;
  readonly options: FrameOptions;
  readonly index: number;
  /** In the table, from 0. */
  readonly position: number;
  readonly value: string;
  readonly reason?: string;
  readonly current: boolean;
  /** The frame on show is still being read, and goes first. */
  readonly waits: boolean;
}

/** Thumbnails are made one at a time, and after the panes, so a row that has scrolled away by its turn costs nothing. */
let queue: Promise<unknown> = Promise.resolve();

function toImage({ width, height, rgb }: Photo): ImageData {
  const image = new ImageData(width, height);
  for (let i = 0; i < image.data.length; i++) image.data[i] = i % 4 === 3 ? 255 : rgb[i - (i >> 2)];
  return image;
}

export const FrameRow = memo(function FrameRow({
  frame,
  options,
  index,
  position,
  value,
  current,
  ...props
}: FrameRowProps) {
  const { name } = frame;
  const { latest: image, error } = useResult(
    {
      key: ["thumbnail", props.filesId, index, frame.photo ? undefined : options],
      quiet: true,
      run({ signal }) {
        const made = queue.then(async () => {
          await viewer.drawn;
          signal.throwIfAborted();
          return toImage(await setWorkers.thumbnail(undefined, { frame, options }));
        });
        queue = made.catch(() => {});
        return made;
      },
    },
    { start: !props.waits },
  );
  const reason = props.reason ?? error?.message;
  const paint = useCallback(
    (canvas: HTMLCanvasElement | null) => {
      if (image) canvas?.getContext("2d")?.putImageData(image, 0, 0);
    },
    [image],
  );
  return (
    <tr id={rowId(index)} aria-rowindex={position + 2} aria-selected={current} onClick={() => showFrame(index)}>
      <td title={reason ?? name}>
        <div className="row">
          <canvas ref={paint} className="thumbnail" width={image?.width ?? 1} height={image?.height ?? 1} />
          <div className="grow">
            <div className={reason ? "truncate" : "frame-name"}>{name}</div>
            {reason && <div className="frame-reason">{reason}</div>}
          </div>
        </div>
      </td>
      <td>{value}</td>
    </tr>
  );
});
