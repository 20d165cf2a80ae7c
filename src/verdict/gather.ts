// Asks each source of evidence in turn, and keeps a map that has no scale laid over the best depth that is known.
import type { Evidence, Findings, Inquiry, SoFar } from "../evidence/evidence.ts";
import { layOver, type Placed } from "../evidence/place.ts";
import { inMetres } from "../evidence/second-opinion.ts";
import { MEASURING_SOURCES } from "../evidence/sources.ts";
import type { Once } from "./answers.ts";
import { fuseScales, wholeError } from "./fuse.ts";

/** Where the map has no scale of its own, `fused` has none. */
export async function gather(inquiry: Inquiry, prior: SoFar, once: Once, signal?: AbortSignal) {
  const { stored, prediction, known, alignment } = inquiry;
  let placed: Placed = { prediction, known, alignment };
  let fused: Evidence = { shape: prior.shape, scale: alignment ? undefined : prior.scale };
  let found: Findings = {};
  const notes: string[] = [];
  let readsPoints = false;
  for (const source of MEASURING_SOURCES.filter(({ applies }) => applies(inquiry))) {
    signal?.throwIfAborted();
    const ask = () => source.gather({ ...inquiry, ...placed }, { ...prior, scale: undefined, ...fused, found });
    readsPoints ||= source.needs.includes("points");
    const said = await (readsPoints ? ask() : once(source.name, ask));
    found = { ...found, ...said?.found };
    notes.push(...(said?.notes ?? []));
    if (!said?.evidence) continue;
    fused = { shape: said.evidence.shape, scale: fuseScales(said.evidence.scale, said.ownScale) };
    if (!alignment) continue;
    // This source knows the depth better than what the map was laid over, whose own error would pass for the map's.
    const depth = wholeError(fused).centre.map((error, i) => error + placed.prediction.data[i]);
    const reference = inMetres({ ...prediction, data: depth });
    placed = layOver(stored, alignment.space, reference);
    fused = { shape: { ...fused.shape, centre: depth.map((logDepth, i) => logDepth - placed.prediction.data[i]) } };
  }
  return { placed, fused, found, notes };
}
