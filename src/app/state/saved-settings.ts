// Settings survive a reload. Those about a set of files come back when the same files are opened again.
// A browser that forbids storage, or has run out of it, throws. The page then works with nothing saved.

import * as z from "zod/mini";
import { shallow } from "zustand/shallow";
import { CROPS, type Crop } from "../../core/crops.ts";
import { orNothing } from "../../core/or-nothing.ts";
import { DEFAULT_PLAN, type ModelPlan, type Plan } from "../../pipeline/plan.ts";
import type { Metrics } from "../../scoring/metrics.ts";
import { CLOUD_COLOURS, type CloudColour, FIELD_OF_VIEW, LAYER_IDS, RANGE_IDS } from "../panes/layer-names.ts";
import { SORT_KEYS } from "../sets/order.ts";
import { useView, type ViewState } from "./view.ts";
import { changePlan, type FileSettings, freshSettings, useWanted, type Wanted } from "./wanted.ts";

const KEPT_SETS = 8;
const SAVE_DELAY_MS = 300;
/** Browsers store about five million characters a site. A set whose roles take more than this is not kept. */
const LARGEST_SET = 400_000;

const positive = z.number().check(z.positive());
const unit = z.enum(["metres", "percent"]);
const range = z.object({ min: z.number(), max: z.number() }).check(z.refine(({ min, max }) => min < max));
const metrics = z.custom<Metrics>((value) => z.record(z.string(), z.number()).safeParse(value).success);
const setMeans = z.object({
  name: z.string(),
  caption: z.readonly(z.array(z.string())),
  rows: z.readonly(z.array(z.object({ model: z.string(), group: z.string(), mean: z.optional(metrics) }))),
});
const firstView = useView.getState();

/** By the name of the entry in `localStorage`. A field that is missing or bad takes its default. */
const ENTRIES = {
  preferences: z.object({
    protocol: z.catch(
      z.object({
        minDepth: positive,
        maxDepth: positive,
        crop: z.enum(Object.keys(CROPS) as Crop[]),
        metrics: z.optional(z.literal("all")),
        tooFar: z.optional(z.object({ within: positive, by: z.number() })),
      }),
      DEFAULT_PLAN.protocol,
    ),
    thresholds: z.catch(z.partialRecord(unit, positive), {}),
    iterations: z.catch(z.int().check(z.positive()), DEFAULT_PLAN.iterations),
    panel: z.catch(z.enum(["detect", "correct", "calibrate", "steady"]), firstView.panel),
  }),
  panes: z.object({
    layers: z.catch(z.readonly(z.array(z.nullable(z.enum(LAYER_IDS))).check(z.length(4))), firstView.layers),
    opacity: z.catch(z.number().check(z.gte(0), z.lte(1)), firstView.opacity),
    errorUnits: z.catch(z.record(unit, unit), firstView.errorUnits),
    cloudColour: z.catch(z.enum(Object.keys(CLOUD_COLOURS) as CloudColour[]), firstView.cloudColour),
    fieldOfView: z.catch(z.number().check(z.gte(FIELD_OF_VIEW.min), z.lte(FIELD_OF_VIEW.max)), firstView.fieldOfView),
    clay: z.catch(z.boolean(), firstView.clay),
    enlarge: z.catch(z.boolean(), firstView.enlarge),
    /** For the sets of version 1, which have none of their own. */
    locked: z.catch(z.partialRecord(z.enum(RANGE_IDS), range), {}),
  }),
  sets: z.object({
    sort: z.catch(z.enum(SORT_KEYS), firstView.sort),
    reversed: z.catch(z.boolean(), firstView.reversed),
    tab: z.catch(z.enum(["frame", "set"]), firstView.tab),
    limits: z.catch(z.object({ above: z.string(), below: z.string() }), firstView.limits),
    keptMeans: z.catch(z.readonly(z.array(setMeans)), []),
    /** The last that was changed comes first. */
    sets: z.catch(
      z.array(z.object({ formatVersion: z.literal([1, 2]), fingerprint: z.string(), json: z.string() })),
      [],
    ),
  }),
};

type Entry<Name extends keyof typeof ENTRIES> = z.infer<(typeof ENTRIES)[Name]>;

function read<Name extends keyof typeof ENTRIES>(name: Name): Entry<Name> {
  const saved = orNothing(() => JSON.parse(localStorage.getItem(`depth-inspector.${name}`) ?? "").state);
  return (ENTRIES[name].safeParse(saved).data ?? ENTRIES[name].parse({})) as Entry<Name>;
}

/** The entry's schema picks its own fields. */
function write<Name extends keyof typeof ENTRIES>(name: Name, fields: Entry<Name>): void {
  const text = JSON.stringify({ state: ENTRIES[name].parse(fields), version: 0 });
  orNothing(() => localStorage.setItem(`depth-inspector.${name}`, text));
}

export interface SavedSet extends FileSettings, Pick<ViewState, "locked"> {}

/** With the user's present habits, which `plan` holds. */
export function savedSettings(fingerprint: string | undefined, plan: Plan): SavedSet | undefined {
  const entry = read("sets").sets.find((set) => set.fingerprint === fingerprint);
  return orNothing(() => {
    if (!entry) return undefined;
    const saved = entry.formatVersion === 1 ? fromVersion1(JSON.parse(entry.json)) : JSON.parse(entry.json);
    const fresh = freshSettings(plan);
    const { options, models, evidence, fitting = {} } = saved.plan;
    const { mask, between } = saved.plan.protocol ?? {};
    const protocol = { ...fresh.plan.protocol, mask, between };
    return { ...fresh, ...saved, plan: { ...fresh.plan, protocol, options, models, evidence, fitting } };
  });
}

/** Whether the first set's settings were changed after the second's. */
export function wasChangedLater(fingerprint: string | undefined, than: string | undefined): boolean {
  const order = read("sets").sets.map((set) => set.fingerprint);
  return order.find((saved) => saved === fingerprint || saved === than) === fingerprint;
}

interface Version1 extends Pick<FileSettings, "assignments" | "index" | "model">, Pick<Plan, "options"> {
  readonly treatments: { readonly $map: [string, ModelPlan][] };
  readonly views: Omit<Plan["evidence"]["views"], "partners"> & { readonly partners: { $map: [string, string][] } };
}

function fromVersion1({ treatments, views, options, ...same }: Version1) {
  const models = treatments.$map.map(([model, { align, ...fit }]) => [
    model,
    align === "none" ? fit : { align, ...fit },
  ]);
  const evidence = { views: { ...views, partners: Object.fromEntries(views.partners.$map) } };
  return { ...same, plan: { options, models: Object.fromEntries(models), evidence }, locked: read("panes").locked };
}

function saveSet({ files: { fingerprint }, ...settings }: Wanted, locked: ViewState["locked"]): void {
  if (fingerprint === undefined) return;
  const json = JSON.stringify({ ...settings, locked });
  const entry = read("sets");
  const own = json.length <= LARGEST_SET ? [{ formatVersion: 2 as const, fingerprint, json }] : [];
  const others = entry.sets.filter((set) => set.fingerprint !== fingerprint);
  write("sets", { ...entry, sets: [...own, ...others].slice(0, KEPT_SETS) });
}

function saveHabits(): void {
  const view = useView.getState();
  write("preferences", { ...useWanted.getState().plan, panel: view.panel });
  write("panes", { ...view, locked: read("panes").locked });
  write("sets", { ...view, sets: read("sets").sets });
}

/** Loads what was saved, and saves from now on. */
export function keepSettings(): void {
  const { panel, ...habits } = read("preferences");
  const [{ locked: _, ...panes }, { sets: __, ...table }] = [read("panes"), read("sets")];
  changePlan(() => habits);
  useView.setState({ panel, ...panes, ...table });

  let unsaved: Parameters<typeof saveSet> | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  const save = () => {
    if (timer === undefined) return;
    clearTimeout(timer);
    saveHabits();
    if (unsaved) saveSet(...unsaved);
    [unsaved, timer] = [undefined, undefined];
  };
  const saveSoon = (withSet: boolean) => {
    if (withSet) unsaved = [useWanted.getState(), useView.getState().locked];
    timer ??= setTimeout(save, SAVE_DELAY_MS);
  };
  useWanted.subscribe(({ files }, { files: before }) => {
    if (files.fingerprint !== before.fingerprint) save();
    // Files that have only just been opened have nothing new to save, unless they were added to others.
    if (files.revision === before.revision) saveSoon(true);
  });
  const kept = Object.keys({ panel, ...panes, ...table }) as (keyof ViewState)[];
  useView.subscribe((view, before) => {
    const [now, then] = [view, before].map((state) => kept.map((field) => state[field]));
    if (!shallow(now, then)) saveSoon(false);
    // Opening files brings their own ranges, along with a new filter.
    if (view.locked !== before.locked && view.filter === before.filter) saveSoon(true);
  });
  addEventListener("pagehide", save);
}
