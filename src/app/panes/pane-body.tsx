// A pane's pictures, with what lies over them and the handle of a wipe.

import { useLayoutEffect, useMemo, useRef, useState } from "react";
import type { Size } from "../../core/depth-map.ts";
import { place } from "../../viewer/viewport.ts";
import { Name } from "../controls/blocks.tsx";
import { useInspection } from "../state/inspection.ts";
import { type Content, cloudFrom } from "./content.ts";
import { cloudGestures, flatGestures, lightGestures } from "./gestures.ts";
import { CloudOverlay, FlatOverlay, LightOverlay, PixelValues, StrokesOverlay } from "./overlays.tsx";
import "./pane-body.css";
import { useView } from "../state/view.ts";
import { PictureCanvas } from "./picture-canvas.tsx";
import { Surface } from "./surface.tsx";

interface PaneBodyProps {
  readonly pane: number;
  readonly title: string;
  readonly content: Content;
  readonly image: Size;
  readonly sketches: boolean;
}

export function PaneBody(props: PaneBodyProps) {
  const element = useRef<HTMLDivElement>(null);
  const [size, setSize] = useState<Size>();
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) => {
      const [width, height] = [Math.floor(contentRect.width), Math.floor(contentRect.height)];
      setSize(width > 0 && height > 0 ? { width, height } : undefined);
    });
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, []);
  const { sides, waiting } = props.content;
  return (
    <div ref={element} className="pane-body">
      {size && <Pictures {...props} size={size} />}
      {sides.length > 1 && <WipeHandle labels={sides.map(({ label }) => label)} />}
      {waiting && <Waiting work={waiting === true ? undefined : waiting} />}
    </div>
  );
}

/** Without it, a bare photo would pass for one in which no error was found. */
function Waiting({ work }: { work?: string }) {
  const running = !useInspection().detectAgain || work !== undefined;
  return (
    <p className="pane-label pane-status" aria-busy={running}>
      {running ? (work ?? "Detecting…") : "No detection yet"}
    </p>
  );
}

function Pictures({ pane, title, content, image, sketches, size }: PaneBodyProps & { size: Size }) {
  const viewport = useView((state) => (content.cloud ? undefined : state.viewport));
  const orbit = useView((state) => content.cloud && state.orbit);
  const wipe = useView((state) => (content.sides.length > 1 ? state.wipe : 1));
  const cloud = useMemo(() => orbit && cloudFrom(content, orbit), [content, orbit]);
  const onFlat = content.light ? lightGestures : flatGestures;
  const gestures = useMemo(
    () => (cloud ? cloudGestures(cloud, size) : onFlat(image, size)),
    [cloud, onFlat, image, size],
  );
  const placement = viewport && place(viewport, image, size);
  const where = cloud ? { cloud } : placement && { placement };
  if (!where) return null;
  const clips = [`inset(0 ${100 * (1 - wipe)}% 0 0)`, `inset(0 0 0 ${100 * wipe}%)`];
  return (
    <Surface label={`Pane ${pane + 1}`} gestures={gestures}>
      {content.sides.map(({ paint, label }, side) => (
        <div key={side === 0 ? "left" : "right"} className="pane-side" style={{ clipPath: clips[side] }}>
          <PictureCanvas
            label={label ? `${title}: ${label}` : title}
            picture={{ paint, size, pixelRatio: devicePixelRatio, ...where }}
            style={size}
            sketches={sketches}
          />
          {placement && <PixelValues paint={paint} placement={placement} size={size} />}
        </div>
      ))}
      {placement && content.strokes && <StrokesOverlay strokes={content.strokes} placement={placement} />}
      {placement && <FlatOverlay placement={placement} />}
      {content.light && <LightOverlay light={content.light} size={size} />}
      {cloud && <CloudOverlay cloud={cloud} size={size} cameras={content.cameras} />}
    </Surface>
  );
}

function WipeHandle({ labels: [left, right] }: { labels: readonly (string | undefined)[] }) {
  const wipe = useView((state) => state.wipe);
  return (
    <>
      <input
        type="range"
        className="wipe"
        aria-label="Wipe"
        min={0}
        max={1}
        step={0.005}
        value={wipe}
        onChange={(event) => useView.setState({ wipe: event.currentTarget.valueAsNumber })}
      />
      <div className="wipe-line" style={{ left: `${100 * wipe}%` }} />
      <p className="pane-label wipe-left">
        <Name>{left}</Name>
      </p>
      <p className="pane-label wipe-right">
        <Name>{right}</Name>
      </p>
    </>
  );
}
