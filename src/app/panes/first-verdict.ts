// Gives a machine's few cores to the first verdict, before the other panes.
import { useEffect, useState } from "react";
import type { Shown } from "./shown.ts";

/** Each kind of picture has a shader to compile. With this many cores, that does not hold the network up. */
const ENOUGH_CORES = 4;
/** The weights may have to be downloaded first. */
const LONGEST_WAIT_MS = 1500;

let isOver = navigator.hardwareConcurrency >= ENOUGH_CORES;

/** Whether only the masks' pane is to be drawn just now. That happens once in the page's life. */
export function useMasksFirst(shown: Shown | undefined): boolean {
  const [isLate, setLate] = useState(false);
  const waits = !isOver && !isLate && shown?.look.maps.detecting === true && shown.layers.includes("masks");
  useEffect(() => {
    if (!waits) return;
    const timer = setTimeout(() => setLate(true), LONGEST_WAIT_MS);
    return () => {
      clearTimeout(timer);
      isOver = true;
    };
  }, [waits]);
  return waits;
}
