import { useEffect } from "react";

/** For keys that work wherever the focus is, unless a control there has its own use for them. */
export function usePageKeys(handle: (event: KeyboardEvent) => boolean): void {
  useEffect(() => {
    const listen = (event: KeyboardEvent) => {
      if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || isTaken(event)) return;
      if (handle(event)) event.preventDefault();
    };
    addEventListener("keydown", listen);
    return () => removeEventListener("keydown", listen);
  });
}

function isTaken({ target, key }: KeyboardEvent): boolean {
  if (!(target instanceof Element)) return false;
  if (target.closest("dialog, textarea, input:is([type=text], [type=search], [type=number])")) return true;
  // A slider or a list keeps the focus after it is used, and has no use for a digit.
  return target.closest("select, input:is([type=range], [type=radio])") !== null && !/^\d$/.test(key);
}
