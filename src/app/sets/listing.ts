import { useMemo } from "react";
import * as z from "zod/mini";
import { create } from "zustand";
import { usePanes } from "../panes/pane-store.ts";
import { savedStore } from "../store/saved-store.ts";
import { useApp } from "../store/state.ts";
import { useDetected } from "./detecting.ts";
import { columnOf, type Filter, listFrames, NO_FILTER, SORT_KEYS, type SortKey } from "./order.ts";
import { hasTruth, useScoring } from "./scoring.ts";

export const useSetSettings = savedStore(
  "sets",
  z.object({
    sort: z.catch(z.enum(SORT_KEYS), "name"),
    reversed: z.catch(z.boolean(), false),
    tab: z.catch(z.enum(["frame", "set"]), "frame"),
  }),
);

/** Not saved: a filter from the last visit would hide frames of other files. */
export const useFilter = create<Filter>(() => NO_FILTER);

useApp.subscribe((state, before) => {
  if (state.fingerprint !== before.fingerprint) useFilter.setState(NO_FILTER);
});

const NO_ROWS = [] as const;

/** The table's rows as they now stand, with the orders that this set can be put in. */
export function useListing() {
  const set = useApp((state) => state.set);
  const model = useApp((state) => state.model) ?? "";
  const wantedRival = usePanes((state) => state.rival);
  const scored = useScoring((scoring) => scoring.rows);
  const detected = useDetected((all) => all.get(model)?.rows) ?? NO_ROWS;
  const { sort: wantedSort, reversed } = useSetSettings();
  const filter = useFilter();

  return useMemo(() => {
    const others = set.models.filter((name) => name !== model);
    const rival = others.find((name) => name === wantedRival) ?? others[0];
    const [truth, photos] = [hasTruth({ set }), set.frames.some(({ photo }) => photo)];
    const offered = (key: SortKey) =>
      key === "name" || (key === "predicted" ? photos : truth && (key !== "gap" || rival !== undefined));
    const sort = offered(wantedSort) ? wantedSort : "name";
    const figures = { scored, detected, model: set.models.indexOf(model), rival: set.models.indexOf(rival) };
    const column = columnOf(sort !== "name" ? sort : truth ? "absRel" : "predicted", figures);
    const names = set.frames.map(({ name }) => name);
    const order = listFrames({ names, figures, column, filter, byColumn: sort !== "name", reversed });
    return { order, names, figures, column, sort, reversed, rival, sortKeys: SORT_KEYS.filter(offered) };
  }, [set, model, wantedRival, scored, detected, wantedSort, reversed, filter]);
}

export type ShownListing = ReturnType<typeof useListing>;
