// The Export button and its menu.
import { Download } from "lucide-react";
import { useId, useState } from "react";
import { Button } from "../controls/buttons.tsx";
import { lazyPart } from "../controls/lazy-part.tsx";
import { useInspection } from "../state/inspection.ts";

const ExportList = lazyPart(async () => (await import("./export-list.tsx")).ExportList);

export function ExportMenu() {
  const id = useId();
  const [open, setOpen] = useState(false);
  const empty = useInspection().loaded === undefined;
  return (
    <>
      <Button popoverTarget={id} disabled={empty}>
        <Download />
        Export
      </Button>
      <div id={id} popover="auto" className="popover" onToggle={(event) => setOpen(event.newState === "open")}>
        {open && <ExportList menu={id} />}
      </div>
    </>
  );
}
