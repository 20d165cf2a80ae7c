// These run inside the page, so each is whole in itself.

/** Milliseconds from the start of the navigation until the masks have been drawn. */
export async function firstMasks(limitMs: number): Promise<number> {
  // A pane turns busy only after its new content is on show, so it has to stay settled for a second frame.
  for (let settled: number | undefined; performance.now() < limitMs; ) {
    await new Promise(requestAnimationFrame);
    const masks = document.querySelector('canvas[aria-label="Photo with masks"][aria-busy=false]:not([hidden])');
    const drawn = masks?.closest(".pane-body")?.querySelector(".pane-status") === null;
    if (drawn && settled !== undefined) return settled;
    settled = drawn ? performance.now() : undefined;
  }
  throw new Error(`No masks appeared. The page says: ${document.body.textContent}`);
}

/** For each step of the slider, the milliseconds until every pane has been drawn again. */
export async function sliderSteps(slider: HTMLInputElement, steps: number): Promise<number[]> {
  const times: number[] = [];
  for (let step = 0; step < steps; step++) {
    await new Promise(requestAnimationFrame);
    const drawn = new Promise<void>((resolve, reject) => {
      const observer = new MutationObserver((changes) => {
        if (!changes.some(({ target }) => target instanceof HTMLCanvasElement)) return;
        if (document.querySelector("canvas[aria-busy=true]")) return;
        observer.disconnect();
        resolve();
      });
      observer.observe(document.body, { subtree: true, attributeFilter: ["aria-busy"] });
      setTimeout(() => reject(new Error("The slider redrew no pane.")), 60_000);
    });
    const started = performance.now();
    slider.stepUp();
    slider.dispatchEvent(new Event("input", { bubbles: true }));
    await drawn;
    times.push(performance.now() - started);
  }
  return times;
}

export function webGlRenderer(): string {
  const gl = new OffscreenCanvas(1, 1).getContext("webgl2");
  const names = gl?.getExtension("WEBGL_debug_renderer_info");
  return names ? gl?.getParameter(names.UNMASKED_RENDERER_WEBGL) : "an unnamed renderer";
}
