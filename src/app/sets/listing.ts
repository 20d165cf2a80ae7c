// The table's rows as they now stand, with the orders that this set can be put in.
import { useMemo } from "react";
import { useShallow } from "zustand/react/shallow";
import { SHAPE_KEYS } from "../../scoring/metrics.ts";
import { useInspection } from "../state/inspection.ts";
import { useLast } from "../state/results.ts";
import { useView } from "../state/view.ts";
import { useWanted } from "../state/wanted.ts";
import { columnOf, listFrames, SORT_KEYS, type SortKey } from "./order.ts";
import { hasPhotos, hasTruth, useSetDetections, useSetScores } from "./set-results.ts";

const NO_ROWS = [] as const;

export function showFrame(index: number): void {
  useWanted.setState({ index });
  useView.setState({ tab: "frame" });
}

export function useListing() {
  const inspection = useInspection();
  const { files, model } = inspection;
  const { set } = files;
  const { rows: scored = NO_ROWS } = useSetScores();
  const [truth, photos] = [hasTruth(inspection) || scored.length > 0, hasPhotos(inspection)];
  const { metrics, tooFar } = inspection.plan.protocol;
  const { rows: detected = NO_ROWS } = useSetDetections();
  const [wantedRival, wantedSort, reversed, filter, sortedFor] = useView(
    useShallow((view) => [view.rival, view.sort, view.reversed, view.filter, view.sortedFor] as const),
  );
  const isSortedModel = model === (sortedFor?.model ?? set.models[0]);
  const sortedDetections = useLast(files.id, isSortedModel ? detected : undefined) ?? NO_ROWS;

  return useMemo(() => {
    const others = set.models.filter((name) => name !== model);
    const rival = others.find((name) => name === wantedRival) ?? others[0];
    const lacking: readonly SortKey[] = [
      ...(rival === undefined ? (["gap"] as const) : []),
      ...(metrics ? [] : SHAPE_KEYS),
      ...(tooFar ? [] : (["tooFar"] as const)),
    ];
    const offered = (key: SortKey) =>
      key === "name" || (key === "predicted" ? photos : truth && !lacking.includes(key));
    const sort = offered(wantedSort) ? wantedSort : "name";
    const key = sort !== "name" ? sort : truth ? "absRel" : "predicted";
    const placeOf = (name: string | undefined, usual: number) =>
      name && set.models.includes(name) ? set.models.indexOf(name) : usual;
    const figures = { scored, detected, model: placeOf(model, 0), rival: placeOf(rival, 0) };
    const sorting = {
      scored,
      detected: sortedDetections,
      model: placeOf(sortedFor?.model, 0),
      rival: placeOf(sortedFor?.rival, 1),
    };
    const names = set.frames.map(({ name }) => name);
    const order = listFrames({
      names,
      figures,
      column: columnOf(key, sorting),
      filter,
      byColumn: sort !== "name",
      reversed,
    });
    const sortedByOther = sort !== "name" && sorting.model !== figures.model ? set.models[sorting.model] : undefined;
    const column = columnOf(key, figures);
    return { order, names, figures, column, sort, reversed, rival, sortedByOther, sortKeys: SORT_KEYS.filter(offered) };
  }, [
    set,
    model,
    truth,
    photos,
    metrics,
    tooFar,
    wantedRival,
    scored,
    detected,
    sortedDetections,
    sortedFor,
    wantedSort,
    reversed,
    filter,
  ]);
}

export type ShownListing = ReturnType<typeof useListing>;
