// Pairing names frames and models from all the files together, so their names and places can change with new ones.
import type { AppState, OpenSet, SetSettings } from "../store/state.ts";

/** Where the frame on show stands in the set after a change. */
export function followFrame({ set, index }: AppState, next: OpenSet): number {
  const found = next.frames.findIndex(({ name }) => name === set.frames[index]?.name);
  return found < 0 ? index : found;
}

/** The settings, with each model's under the name that its files now have. A model that is gone takes its own along. */
export function followModels(state: AppState, next: OpenSet): SetSettings {
  const modelOf = new Map(
    next.frames.flatMap(({ predictions }) => predictions.map((one) => [one.file.path, one.model])),
  );
  const renamed = (model: string | undefined) => {
    const files = state.set.frames.flatMap(({ predictions }) => predictions.filter((one) => one.model === model));
    return files.map(({ file }) => modelOf.get(file.path)).find((name) => name !== undefined);
  };
  if (state.set.models.every((model) => renamed(model) === model)) return state;
  const move = <T>(entries: Iterable<[string, T]>) =>
    [...entries].flatMap(([model, value]) => {
      const name = renamed(model);
      return name === undefined ? [] : [[name, value] as const];
    });
  return {
    ...state,
    model: renamed(state.model),
    treatments: new Map(move(state.treatments)),
    options: { ...state.options, models: Object.fromEntries(move(Object.entries(state.options.models ?? {}))) },
  };
}
