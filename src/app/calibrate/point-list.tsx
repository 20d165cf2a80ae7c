import { X } from "lucide-react";
import { useEffect, useEffectEvent } from "react";
import { type Place, valueAt } from "../../calibration/places.ts";
import { Button, IconButton } from "../controls/buttons.tsx";
import { NumberField } from "../controls/fields.tsx";
import { setMarkers, setPicking } from "../panes/pane-store.ts";
import { showMessage } from "../store/messages.ts";
import { type MeasuredPoint, useCalibrate } from "./calibrate-store.ts";
import { fitMeasuredPoints } from "./fitting.ts";
import type { Setup } from "./setup.ts";

const NONE: readonly MeasuredPoint[] = [];

export function PointList({ setup }: { setup: Setup }) {
  const { name } = setup.frame;
  const points = useCalibrate((state) => state.points.get(name) ?? NONE);
  const keep = (next: readonly MeasuredPoint[]) =>
    useCalibrate.setState((state) => ({ points: new Map(state.points).set(name, next) }));
  const keepAndFit = (next: readonly MeasuredPoint[]) => {
    keep(next);
    fitMeasuredPoints(setup, next);
  };
  const measure = (point: MeasuredPoint, metres?: number) =>
    keepAndFit(points.map((other) => (other === point ? { ...point, metres } : other)));

  const add = useEffectEvent(({ u, v }: Place) => {
    if (Number.isNaN(valueAt(setup.prediction.depth, { u, v })))
      showMessage("The prediction has no value at that point.");
    else keep([...points, { u, v, id: (points.at(-1)?.id ?? 0) + 1 }]);
  });
  useEffect(() => {
    setPicking((place) => add(place));
    return () => setPicking(undefined);
  }, []);
  useEffect(() => {
    setMarkers(points.map(({ u, v, id }) => ({ u, v, label: String(id) })));
    return () => setMarkers([]);
  }, [points]);

  return (
    <>
      <p className="hint">
        Click a point in a picture, and type how far ahead of the camera it is. One point gives the scale; a near and a
        far one give the shift too.
      </p>
      <ul className="short-list" aria-label="Measured points">
        {points.map((point) => (
          <li key={`${name} ${point.id}`} className="row">
            <div className="grow">
              <NumberField
                label={`Distance to point ${point.id}`}
                unit="m"
                min={0.001}
                value={point.metres}
                onChange={(metres) => measure(point, metres)}
                onClear={() => measure(point)}
              />
            </div>
            <IconButton
              label={`Remove point ${point.id}`}
              icon={X}
              onClick={() => keepAndFit(points.filter((other) => other !== point))}
            />
          </li>
        ))}
      </ul>
      <Button
        look="primary"
        disabled={!points.some(({ metres }) => metres)}
        onClick={() => fitMeasuredPoints(setup, points)}
      >
        Fit α and β
      </Button>
    </>
  );
}
