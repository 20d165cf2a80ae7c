// The table of a set's frames. Only the rows in sight exist.
import { useVirtualizer } from "@tanstack/react-virtual";
import { useEffect, useRef } from "react";
import { useInspection } from "../state/inspection.ts";
import { useWanted } from "../state/wanted.ts";
import { FrameRow, rowId } from "./frame-row.tsx";
import { type ShownListing, useListing } from "./listing.ts";
import { reasonAt } from "./order.ts";
import "./frame-table.css";
import { DetectAll, ScoreAll } from "./set-jobs.tsx";
import { Stepper } from "./stepper.tsx";
import { TableControls } from "./table-controls.tsx";

const ROW_HEIGHT = 52;
const HEAD_HEIGHT = 26;

export function FrameTable() {
  const listing = useListing();
  return (
    <div className="frame-table">
      <TableControls listing={listing} />
      <Rows listing={listing} />
      <div className="set-jobs">
        <ScoreAll />
        <DetectAll />
      </div>
      <Stepper order={listing.order} />
    </div>
  );
}

function Rows({ listing: { order, column, figures } }: { listing: ShownListing }) {
  const { files, plan, isOpen, isPictured } = useInspection();
  const current = useWanted((wanted) => wanted.index);
  const scroller = useRef<HTMLDivElement>(null);
  const list = useVirtualizer({
    count: order.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    paddingStart: HEAD_HEIGHT,
    scrollPaddingStart: HEAD_HEIGHT,
    overscan: 2,
  });
  // The table follows the frame on show when that changes, but not while scores come in under the reader.
  // biome-ignore lint/correctness/useExhaustiveDependencies: see above
  useEffect(() => {
    const position = order.indexOf(current);
    if (position >= 0) list.scrollToIndex(position);
  }, [current]);

  const items = list.getVirtualItems();
  const gap = (height: number) => height > 0 && <tr aria-hidden="true" tabIndex={-1} style={{ height }} />;
  return (
    <div ref={scroller} className="frame-rows">
      <table
        // biome-ignore lint/a11y/noNoninteractiveElementToInteractiveRole: a table whose rows can be chosen is a grid
        role="grid"
        aria-label="Frames"
        aria-rowcount={order.length + 1}
        aria-activedescendant={items.some(({ index }) => order[index] === current) ? rowId(current) : undefined}
        tabIndex={0}
      >
        <thead>
          <tr aria-rowindex={1} style={{ height: HEAD_HEIGHT }}>
            <th>Frame</th>
            <th>
              <span>{column.label}</span>
            </th>
          </tr>
        </thead>
        <tbody>
          {gap((items[0]?.start ?? 0) - HEAD_HEIGHT)}
          {items.map(({ index: position }) => {
            const index = order[position];
            const value = column.valueAt(index);
            return (
              <FrameRow
                key={index}
                {...{ index, position }}
                waits={!isOpen || !isPictured}
                filesId={files.id}
                frame={files.set.frames[index]}
                options={plan.options}
                value={Number.isNaN(value) ? "" : column.format(value)}
                reason={reasonAt(figures, index)}
                current={index === current}
              />
            );
          })}
          {gap(list.getTotalSize() - (items.at(-1)?.end ?? HEAD_HEIGHT))}
        </tbody>
      </table>
      {order.length === 0 && <p className="hint no-rows">No frame passes the filter.</p>}
    </div>
  );
}
