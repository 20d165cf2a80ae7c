// Which network a manifest describes. It imports nothing, so that hosts can ask before they load TensorFlow.js.

/** The paper's configuration names itself. Any other manifest is the default's, or is refused when it is parsed. */
export function isPaperManifest(manifest: unknown): boolean {
  return (manifest as { architecture?: unknown } | null)?.architecture === "paper";
}

/** The paper's configuration holds both of its encoders in its own weights. */
export function needsPhotoEncoder(manifest: unknown): boolean {
  return !isPaperManifest(manifest);
}
