// The whole page: the top bar, the empty page or the workspace, and the messages over them.
import "./shell.css";
import { CircleAlert, X } from "lucide-react";
import { memo, useEffect, useMemo, useState } from "react";
import { Button, IconButton } from "../controls/buttons.tsx";
import { lazyPart } from "../controls/lazy-part.tsx";
import { DropOverlay } from "../loading/drop-overlay.tsx";
import { useFrameOnShow } from "../state/frame-on-show.ts";
import { type Inspection, InspectionContext } from "../state/inspection.ts";
import { useVerdictOnShow } from "../state/verdict-on-show.ts";
import { dismissMessage, type Message, useView } from "../state/view.ts";
import { EmptyPage } from "./empty-page.tsx";
import { TopBar } from "./top-bar.tsx";

// The first screen needs neither three.js nor the charts.
const Workspace = lazyPart(async () => (await import("./workspace.tsx")).Workspace);

/** `opening` settles once the server's files are open. */
export function App({ opening }: { opening?: Promise<unknown> }) {
  const [isOpening, setOpening] = useState(opening !== undefined);
  useEffect(() => void opening?.then(() => setOpening(false)), [opening]);
  const inspection = useInspect();
  const hasFiles = inspection.files.fingerprint !== undefined;
  return (
    <InspectionContext value={inspection}>
      <Screen hasFiles={hasFiles} isOpening={isOpening} />
    </InspectionContext>
  );
}

/** Many steps of the work leave the inspection as it was, and then nothing need be drawn again. */
const Screen = memo(({ hasFiles, isOpening }: { hasFiles: boolean; isOpening: boolean }) => (
  <div className="app">
    <TopBar hasFiles={hasFiles} />
    {hasFiles ? <Workspace /> : <EmptyPage isOpening={isOpening} />}
    <Messages />
    <DropOverlay />
  </div>
));

/** Runs the work that the frame on show needs, once for the whole page. */
function useInspect(): Inspection {
  const frame = useFrameOnShow();
  const parts = { ...frame, ...useVerdictOnShow(frame) };
  // biome-ignore lint/correctness/useExhaustiveDependencies: every part is listed
  return useMemo(() => parts, Object.values(parts));
}

function act(message: Message): void {
  dismissMessage(message);
  message.action?.run();
}

function Messages() {
  const messages = useView((view) => view.messages);
  return (
    <section className="messages stack" aria-label="Messages">
      {messages.map((message) => (
        <div key={message.text} className={`message row ${message.tone}`}>
          {message.tone === "danger" && <CircleAlert />}
          <p className="grow" role={message.tone === "danger" ? "alert" : "status"}>
            {message.text}
          </p>
          {message.action && <Button onClick={() => act(message)}>{message.action.label}</Button>}
          <IconButton label="Dismiss" icon={X} onClick={() => dismissMessage(message)} />
        </div>
      ))}
    </section>
  );
}
