// The store of the view: how results are shown, and what the page has to tell. No result depends on it.
import { create } from "zustand";
import type { Place } from "../../core/places.ts";
import { MASK_OPACITY } from "../../export/colour-maps.ts";
import type { SetMeans } from "../../export/means-table.ts";
import { USUAL_FIELD_OF_VIEW } from "../../geometry/camera.ts";
import type { InferenceStatus } from "../../pipeline/inference/session.ts";
import { FIRST_ORBIT, type Orbit } from "../../viewer/orbit.ts";
import type { ErrorUnit } from "../../viewer/paint.ts";
import { type Viewport, WHOLE_PHOTO } from "../../viewer/viewport.ts";
import type { CloudColour, LayerId, Range, RangeId } from "../panes/layer-names.ts";
import { NO_FILTER, type RowFilter, type SortKey } from "../sets/order.ts";

export type Tool = "pan" | "line" | "rectangle";

/** The line or the rectangle. It stays where it is when the frame or the model changes. */
export interface Span {
  readonly from: Place;
  readonly to: Place;
  /** Its second end still follows the cursor. */
  readonly open: boolean;
}

export interface Marker extends Place {
  readonly label: string;
  /** A measured point that was set aside, or the spot to measure next. */
  readonly kind?: "set-aside" | "next";
}

export interface Message {
  readonly text: string;
  readonly tone: "plain" | "danger";
  readonly action?: { readonly label: string; run(): void };
}

export interface RunningJob {
  readonly kind: string;
  readonly title: string;
  /** From 0 to 1, once the job has reported. */
  readonly share?: number;
  cancel(): void;
}

export interface ViewState {
  readonly panel: "detect" | "correct" | "calibrate" | "steady";
  /** The correction's step on show. Left out, it is the last. */
  readonly step?: number;

  /** One for each pane. Null leaves the choice to the page. */
  readonly layers: readonly (LayerId | null)[];
  /** A layer that a side panel has asked for. It covers the user's own choice for as long as it has data. */
  readonly guest?: LayerId;
  readonly enlarged?: number;
  readonly opacity: number;
  /** The unit that errors are shown in, for each unit that the threshold may have. */
  readonly errorUnits: Readonly<Record<ErrorUnit, ErrorUnit>>;
  /** Colour ranges that hold for every frame of the open files. */
  readonly locked: Readonly<Partial<Record<RangeId, Range>>>;
  readonly cloudColour: CloudColour;
  /** In degrees along the longer side, for a frame with no camera. */
  readonly fieldOfView: number;
  /** Where in its pane the light of the relit layer is, and whether it falls on plain grey. */
  readonly light: Place;
  readonly clay: boolean;
  /** Maps are saved, and their fine shape is shown, at the photo's size. */
  readonly enlarge: boolean;
  /** The model that the current one is compared with. */
  readonly rival?: string;

  readonly viewport: Viewport;
  readonly orbit: Orbit;
  readonly cursor?: Place;
  /** From 0 to 1 across the pane. */
  readonly wipe: number;
  readonly tool: Tool;
  readonly span?: Span;
  /** While there is one, a click or Enter in a flat pane picks the point under the cursor. */
  readonly onPick?: (point: Place) => void;
  readonly markers: readonly Marker[];

  readonly tab: "frame" | "set";
  readonly sort: SortKey;
  readonly reversed: boolean;
  /** The models whose figures set the table's order, so that flipping between models moves no row. */
  readonly sortedFor?: { readonly model: string; readonly rival: string };
  readonly filter: RowFilter;
  /** As --fail-above and --fail-below take them. */
  readonly limits: Readonly<Record<"above" | "below", string>>;
  /** The data sets that stand side by side in one table. */
  readonly keptMeans: readonly SetMeans[];

  readonly network: InferenceStatus;
  /** What the user has not dismissed yet, oldest first. */
  readonly messages: readonly Message[];
  readonly jobs: ReadonlyMap<number, RunningJob>;
}

/** The pane that a guest takes. */
export const GUEST_PANE = 3;

/** An error stays until it is dismissed, and other news for this long. */
const NEWS_MS = 30_000;

export const useView = create<ViewState>(() => ({
  panel: "detect",
  layers: [null, null, null, null],
  opacity: MASK_OPACITY,
  errorUnits: { metres: "metres", percent: "percent" },
  locked: {},
  cloudColour: "photo",
  fieldOfView: USUAL_FIELD_OF_VIEW,
  light: { u: 0.3, v: 0.3 },
  clay: false,
  enlarge: false,
  viewport: WHOLE_PHOTO,
  orbit: FIRST_ORBIT,
  wipe: 0.5,
  tool: "pan",
  markers: [],
  tab: "frame",
  sort: "name",
  reversed: false,
  filter: NO_FILTER,
  limits: { above: "", below: "" },
  keptMeans: [],
  network: { state: "loading", loaded: 0, total: 0 },
  messages: [],
  jobs: new Map(),
}));

/** Brings a layer up, unless a pane has it already. */
export function showLayer(guest: LayerId): void {
  useView.setState({ guest, enlarged: undefined });
}

export function chooseLayer(pane: number, layer: LayerId): void {
  useView.setState(({ guest, layers }) => ({
    guest: pane === GUEST_PANE ? undefined : guest,
    layers: layers.with(pane, layer),
  }));
}

export function lockRange(id: RangeId, to: Range | undefined): void {
  useView.setState(({ locked: { [id]: _, ...others } }) => ({ locked: to ? { ...others, [id]: to } : others }));
}

export function fitToPanes(): void {
  useView.setState({ viewport: WHOLE_PHOTO, orbit: FIRST_ORBIT });
}

export function showMessage(text: string, tone: Message["tone"] = "plain", action?: Message["action"]): void {
  const message = { text, tone, action };
  useView.setState(({ messages }) => ({ messages: [...messages.filter((other) => other.text !== text), message] }));
  if (tone === "plain") setTimeout(() => dismissMessage(message), NEWS_MS);
}

export function showError(error: unknown): void {
  showMessage(errorText(error), "danger");
}

export function errorText(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function dismissMessage(message: Message): void {
  useView.setState(({ messages }) => ({ messages: messages.filter((other) => other !== message) }));
}

/** The network's status, as soon as it passes the test. */
export function whenNetwork(test: (status: InferenceStatus) => boolean): Promise<InferenceStatus> {
  return new Promise((resolve) => {
    const check = ({ network }: ViewState) => {
      if (!test(network)) return;
      stop();
      resolve(network);
    };
    const stop = useView.subscribe(check);
    check(useView.getState());
  });
}
