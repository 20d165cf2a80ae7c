// Keeps each open popover beside its button. CSS can do that by itself only from Safari 26 and Firefox 147 on.
import { autoUpdate, computePosition, flip, offset, shift, size } from "@floating-ui/dom";

const GAP = 4;
const middleware = [
  offset({ mainAxis: GAP, alignmentAxis: GAP }),
  flip({ padding: GAP }),
  shift({ padding: GAP }),
  size({
    padding: GAP,
    apply: ({ elements, availableHeight }) => elements.floating.style.setProperty("max-height", `${availableHeight}px`),
  }),
];

export function placePopovers(): void {
  document.addEventListener(
    "beforetoggle",
    ({ target, newState }) => {
      if (newState === "open" && target instanceof HTMLElement && target.popover) follow(target);
    },
    { capture: true },
  );
}

function follow(popover: HTMLElement): void {
  const button = document.querySelector(`[popovertarget="${CSS.escape(popover.id)}"]:not([popovertargetaction])`);
  if (!button) return;
  // The first call comes before it is shown, and the next as soon as it has a size.
  let isOpening = true;
  const stop = autoUpdate(button, popover, async () => {
    if (isOpening) return;
    if (!popover.matches(":popover-open")) return stop();
    const { x, y } = await computePosition(button, popover, { placement: "bottom-end", strategy: "fixed", middleware });
    Object.assign(popover.style, { left: `${x}px`, top: `${y}px` });
  });
  isOpening = false;
}
