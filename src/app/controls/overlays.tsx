// Popovers and dialogs, on the browser's own.
import { X } from "lucide-react";
import { type ReactNode, useId, useState } from "react";
import { Button, IconButton } from "./buttons.tsx";

interface PopoverProps {
  readonly trigger: ReactNode;
  readonly label?: string;
  /** Its text describes another element, so it is there before it has been opened. */
  readonly describes?: boolean;
  readonly children: ReactNode;
}

/** A button that opens a small panel. The browser closes it on Escape or on a click outside. */
export function Popover({ trigger, label, describes = false, children }: PopoverProps) {
  const id = useId();
  const [isFilled, setFilled] = useState(describes);
  return (
    <>
      <Button look="quiet" popoverTarget={id} aria-label={label}>
        {trigger}
      </Button>
      <div id={id} popover="auto" className="popover" onBeforeToggle={() => setFilled(true)}>
        {isFilled && <div className="stack">{children}</div>}
      </div>
    </>
  );
}

const showModal = (dialog: HTMLDialogElement | null) => dialog?.showModal();

/** Open for as long as it is rendered. */
export function Dialog({ title, onClose, children }: { title: string; onClose(): void; children: ReactNode }) {
  return (
    <dialog ref={showModal} className="dialog" aria-label={title} onClose={onClose}>
      <div className="stack">
        <div className="row">
          <h2 className="grow">{title}</h2>
          <IconButton label="Close" icon={X} onClick={(event) => event.currentTarget.closest("dialog")?.close()} />
        </div>
        {children}
      </div>
    </dialog>
  );
}
