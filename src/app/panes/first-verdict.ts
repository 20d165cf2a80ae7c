// Gives a machine's few cores to the first verdict, before three.js and the other panes.
import { useEffect, useState } from "react";
import type { Shown } from "./shown.ts";

/** Starting three.js and its shaders takes as long as the network does. With four cores, neither holds the other up. */
export const HAS_FEW_CORES = navigator.hardwareConcurrency < 4;
/** The weights may have to be downloaded first. */
const LONGEST_WAIT_MS = 1500;

let isOver = !HAS_FEW_CORES;

/** Whether only the masks' pane is to be drawn just now, and only as a sketch. That happens once in the page's life. */
export function useMasksFirst(shown: Shown | undefined): boolean {
  const isAwaited = shown?.look.maps.detecting === true && shown.layers.includes("masks");
  const [stage, setStage] = useState<"before" | "waiting" | "over">(isOver ? "over" : "before");
  if (stage === "before" && isAwaited) setStage("waiting");
  useEffect(() => {
    if (stage !== "waiting") return;
    isOver = true;
    let timer: ReturnType<typeof setTimeout> | undefined;
    // The time counts from the next frame, so that the masks are on the screen before the rest begins.
    const frame = requestAnimationFrame(() => {
      timer = setTimeout(() => setStage("over"), isAwaited ? LONGEST_WAIT_MS : 0);
    });
    return () => {
      cancelAnimationFrame(frame);
      clearTimeout(timer);
    };
  }, [stage, isAwaited]);
  return stage === "waiting";
}
