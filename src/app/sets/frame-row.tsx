import { memo, useCallback } from "react";
import { selectFrame } from "../store/actions.ts";
import { useSetSettings } from "./listing.ts";
import { useThumbnail } from "./thumbnails.ts";

export function showFrame(index: number): void {
  selectFrame(index);
  if (useSetSettings.getState().tab !== "frame") useSetSettings.setState({ tab: "frame" });
}

export const rowId = (index: number) => `frame-row-${index}`;

interface FrameRowProps {
  readonly index: number;
  /** In the table, from 0. */
  readonly position: number;
  readonly name: string;
  readonly value: string;
  readonly reason?: string;
  readonly current: boolean;
}

export const FrameRow = memo(function FrameRow({ index, position, name, value, current, ...props }: FrameRowProps) {
  const thumbnail = useThumbnail(index);
  const image = thumbnail && "image" in thumbnail ? thumbnail.image : undefined;
  const reason = props.reason ?? (thumbnail && "reason" in thumbnail ? thumbnail.reason : undefined);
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
