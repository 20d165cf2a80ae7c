// The sources of evidence, and the inputs that each reads. Loading and cache keys follow from this list.
import type { Inquiry, Said, SoFar } from "./evidence.ts";

/** What a frame can hold that a verdict may rest on. Truth is never among them. */
export type Input = "photo" | "prediction" | "camera" | "partners" | "sparse" | "sensor" | "points" | "others";

export interface EvidenceSource {
  readonly name: string;
  readonly needs: readonly Input[];
}

export interface MeasuringSource extends EvidenceSource {
  /** Whether the frame has what it needs. If not, its code is not loaded. */
  applies(inquiry: Inquiry): boolean;
  /** Undefined where it has nothing to say. */
  gather(inquiry: Inquiry, soFar: SoFar): Promise<Said | undefined>;
}

/** An import looks its module up again each time, which a detection on a GPU would notice. */
function kept<Module>(load: () => Promise<Module>): () => Promise<Module> {
  let module: Module | undefined;
  return async () => (module ??= await load());
}

const models = kept(() => import("./models.ts"));
const views = kept(() => Promise.all([import("./through-lens.ts"), import("./views.ts")]));
const sparse = kept(() => import("./sparse.ts"));
const points = kept(() => import("./points.ts"));

/**
 * They are asked in this order, the surest last, after the photo's evidence, which every frame has. Each is loaded on
 * demand, since code that only makes a job reads this list too.
 */
export const MEASURING_SOURCES: readonly MeasuringSource[] = [
  {
    name: "models",
    needs: ["photo", "prediction", "others"],
    applies: ({ view }) => Boolean(view.others?.length),
    gather: async (...asked) => (await models()).modelsEvidence(...asked),
  },
  {
    name: "views",
    needs: ["photo", "prediction", "camera", "partners"],
    applies: ({ partners }) => partners.length > 0,
    async gather(...asked) {
      const [{ throughLens }, { viewsEvidence }] = await views();
      return throughLens(viewsEvidence, ...asked);
    },
  },
  {
    name: "sparse",
    needs: ["photo", "prediction", "camera", "sparse"],
    applies: ({ view }) => Boolean(view.sparse?.length),
    gather: async (...asked) => (await sparse()).sparseEvidence(...asked),
  },
  {
    name: "points",
    needs: ["photo", "prediction", "sensor", "points"],
    applies: ({ measured }) => measured !== undefined,
    gather: async (...asked) => (await points()).pointsEvidence(...asked),
  },
];

export const SOURCES: readonly EvidenceSource[] = [
  { name: "photo", needs: ["photo", "prediction", "camera"] },
  ...MEASURING_SOURCES,
];

export const NEEDED_INPUTS: ReadonlySet<Input> = new Set(SOURCES.flatMap(({ needs }) => needs));
