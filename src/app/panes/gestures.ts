// What the pointer and the keys do in a pane. `surface.tsx` turns the browser's events into these.
import type { Size } from "../../core/depth-map.ts";
import type { Place } from "../../core/places.ts";
import { approach, slide, turn } from "../../viewer/orbit.ts";
import type { Cloud } from "../../viewer/paint.ts";
import { pixelAt, pixelCentre } from "../../viewer/sample.ts";
import { cloudPicker } from "../../viewer/surfaces.ts";
import {
  clamp,
  isInside,
  type Position,
  pan,
  place,
  reveal,
  toPoint,
  toPosition,
  zoomAbout,
} from "../../viewer/viewport.ts";
import { useView } from "../state/view.ts";

export interface Gestures {
  hover(at: Position): void;
  /** `other` is a drag with Shift or with another button than the first. */
  drag(move: { from: Position; to: Position; by: Position; other: boolean }): void;
  release(moved: boolean): void;
  zoom(factor: number, at?: Position): void;
  /** An arrow key. */
  nudge(direction: Position): void;
  enter(): void;
}

/** In screen pixels. */
const NUDGE = 8;

export function flatGestures(image: Size, pane: Size): Gestures {
  const { getState, setState } = useView;
  const placement = () => place(getState().viewport, image, pane);
  const middle = { x: pane.width / 2, y: pane.height / 2 };
  const onPhoto = (point: Place) => pixelCentre(image, pixelAt(image, point));
  const moveCursor = (cursor: Place | undefined) =>
    setState(({ span }) => ({ cursor, span: span?.open && cursor ? { ...span, to: cursor } : span }));
  const enter = () => {
    const { cursor, tool, span, onPick } = getState();
    if (!cursor) return;
    if (tool === "pan") onPick?.(cursor);
    else setState({ span: { from: span?.open ? span.from : cursor, to: cursor, open: !span?.open } });
  };
  return {
    enter,
    hover(at) {
      const point = toPoint(placement(), at);
      moveCursor(isInside(point) ? point : undefined);
    },
    drag({ from, to, by, other }) {
      if (other || getState().tool === "pan")
        return setState(({ viewport }) => ({ viewport: pan(viewport, image, pane, by) }));
      const [start, end] = [from, to].map((position) => onPhoto(toPoint(placement(), position)));
      setState({ cursor: end, span: { from: start, to: end, open: true } });
    },
    release(moved) {
      if (moved) setState(({ span }) => ({ span: span && { ...span, open: false } }));
      else enter();
    },
    zoom(factor, at) {
      const { viewport, cursor } = getState();
      setState({
        viewport: zoomAbout(viewport, image, pane, factor, at ?? (cursor ? toPosition(placement(), cursor) : middle)),
      });
    },
    nudge({ x, y }) {
      const { cursor = toPoint(placement(), middle), viewport } = getState();
      const pixels = Math.max(Math.round((NUDGE * image.width) / placement().width), 1);
      const next = onPhoto({ u: cursor.u + (x * pixels) / image.width, v: cursor.v + (y * pixels) / image.height });
      moveCursor(next);
      setState({ viewport: reveal(viewport, image, pane, next) });
    },
  };
}

/** A plain drag, a click or Enter moves the light, unless a tool or a panel wants the point. */
export function lightGestures(image: Size, pane: Size): Gestures {
  const { getState, setState } = useView;
  const flat = flatGestures(image, pane);
  const isFree = () => getState().tool === "pan" && !getState().onPick;
  const moveTo = ({ x, y }: Position) =>
    setState({ light: { u: clamp(x / pane.width, 0, 1), v: clamp(y / pane.height, 0, 1) } });
  const enter = () => {
    const { cursor, viewport } = getState();
    if (!isFree()) flat.enter();
    else if (cursor) moveTo(toPosition(place(viewport, image, pane), cursor));
  };
  return {
    ...flat,
    enter,
    drag: (move) => (isFree() && !move.other ? moveTo(move.to) : flat.drag(move)),
    release: (moved) => (moved ? flat.release(moved) : enter()),
  };
}

export function cloudGestures(cloud: Cloud, pane: Size): Gestures {
  const { setState } = useView;
  let pick: ReturnType<typeof cloudPicker> | undefined;
  const hover = (at: Position) => {
    pick ??= cloudPicker(cloud, pane);
    setState({ cursor: pick(at) });
  };
  return {
    hover,
    drag: ({ by, other }) => setState(({ orbit }) => ({ orbit: (other ? slide : turn)(orbit, by) })),
    release() {},
    zoom: (factor) => setState(({ orbit }) => ({ orbit: approach(orbit, factor) })),
    nudge: ({ x, y }) => setState(({ orbit }) => ({ orbit: turn(orbit, { x: 2 * NUDGE * x, y: 2 * NUDGE * y }) })),
    enter: () => hover({ x: pane.width / 2, y: pane.height / 2 }),
  };
}
