// What is drawn over a picture. These follow the pointer without a new picture.
import type { Size } from "../../core/depth-map.ts";
import type { Place } from "../../core/places.ts";
import { cssColour, type Rgb } from "../../export/colour-maps.ts";
import { projector, unprojector } from "../../viewer/orbit.ts";
import type { Cloud, Paint, PhotoBox } from "../../viewer/paint.ts";
import { depthAt, nearest, numbersOf, pixelAt, pixelCentre } from "../../viewer/sample.ts";
import { type Position, toPoint, toPosition } from "../../viewer/viewport.ts";
import { useView } from "../state/view.ts";
import { type Content, formatValue, type Strokes } from "./content.ts";
import { cameraPath, line, ring, strokesPath } from "./paths.ts";

/** Light on dark, so that it shows on any picture. */
function Outlined({ d, colour }: { d: string; colour?: Rgb }) {
  return (
    <>
      <path d={d} className="halo" />
      <path d={d} className="line" style={{ stroke: colour && cssColour(colour) }} />
    </>
  );
}

function Cross({ x, y }: Position) {
  return <Outlined d={`M${x - 10} ${y}h7m6 0h7M${x} ${y - 10}v7m0 6v7`} />;
}

export function FlatOverlay({ placement }: { placement: PhotoBox }) {
  const { cursor, markers, span, tool } = useView();
  const [from, to] = span ? [toPosition(placement, span.from), toPosition(placement, span.to)] : [];
  return (
    <svg className="pane-overlay" aria-hidden="true">
      <rect x={placement.left} y={placement.top} width={placement.width} height={placement.height} />
      {from && to && tool === "line" && <Outlined d={ring(from, 3) + line(from, to)} />}
      {from && to && tool === "rectangle" && <Outlined d={`M${from.x} ${from.y}H${to.x}V${to.y}H${from.x}Z`} />}
      {markers.map((marker) => {
        const at = toPosition(placement, marker);
        return (
          <g key={`${marker.u} ${marker.v} ${marker.label}`} className={marker.kind}>
            <Outlined d={ring(at, marker.kind === "next" ? 8 : 5)} />
            <text x={at.x} y={at.y < 24 ? at.y + 17 : at.y - 17}>
              {marker.label}
            </text>
          </g>
        );
      })}
      {cursor && <Cross {...toPosition(placement, cursor)} />}
    </svg>
  );
}

export function StrokesOverlay({ strokes, placement }: { strokes: readonly Strokes[]; placement: PhotoBox }) {
  return (
    <svg className="pane-overlay strokes" aria-hidden="true">
      {strokes.map((own) => (
        <Outlined key={String(own.colour)} d={strokesPath(own, placement)} colour={own.colour} />
      ))}
    </svg>
  );
}

const RAYS = Array.from({ length: 8 }, (_, k) => [Math.cos((k * Math.PI) / 4), Math.sin((k * Math.PI) / 4)]);
const SUNLIGHT: Rgb = [255, 226, 64];

export function LightOverlay({ light, size }: { light: Place; size: Size }) {
  const at = toPosition({ left: 0, top: 0, ...size }, light);
  const rays = RAYS.map(([x, y]) => `M${at.x + 10 * x} ${at.y + 10 * y}l${5 * x} ${5 * y}`);
  return (
    <svg className="pane-overlay" aria-hidden="true">
      <Outlined d={ring(at, 6) + rays.join("")} colour={SUNLIGHT} />
    </svg>
  );
}

export function CloudOverlay({ cloud, size, cameras }: { cloud: Cloud; size: Size } & Pick<Content, "cameras">) {
  const cursor = useView((state) => state.cursor);
  const at = cursor && projector(cloud, size)(unprojector(cloud.camera)(cursor, depthAt(cloud.depth, cursor, nearest)));
  return (
    <svg className="pane-overlay" aria-hidden="true">
      {cameras?.map(({ camera, colour }) => (
        <g key={String(colour)} className="camera">
          <Outlined d={cameraPath(camera, cloud, size)} colour={colour} />
        </g>
      ))}
      {at && <Cross x={at.x} y={at.y} />}
    </svg>
  );
}

/** A pixel must be this wide on the screen to hold its value. */
const ROOM_FOR_A_VALUE = 44;

export function PixelValues({ paint, placement, size }: { paint: Paint; placement: PhotoBox; size: Size }) {
  const numbers = numbersOf(paint);
  if (!numbers || placement.width / numbers.grid.width < ROOM_FOR_A_VALUE) return null;
  const { grid } = numbers;
  const first = pixelAt(grid, toPoint(placement, { x: 0, y: 0 }));
  const last = pixelAt(grid, toPoint(placement, { x: size.width, y: size.height }));
  const texts = [];
  for (let y = first.y; y <= last.y; y++) {
    for (let x = first.x; x <= last.x; x++) {
      const point = pixelCentre(grid, { x, y });
      const value = numbers.at(point);
      if (!Number.isFinite(value)) continue;
      texts.push(
        <text key={`${x} ${y}`} {...toPosition(placement, point)}>
          {formatValue(value)}
        </text>,
      );
    }
  }
  return (
    <svg className="pane-overlay pixel-values" aria-hidden="true">
      {texts}
    </svg>
  );
}
