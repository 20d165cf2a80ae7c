import "./shell.css";
import { lazy, Suspense } from "react";
import { DropOverlay } from "../loading/drop-overlay.tsx";
import { useApp } from "../store/state.ts";
import { EmptyPage } from "./empty-page.tsx";
import { Messages } from "./messages.tsx";
import { TopBar } from "./top-bar.tsx";

// The first screen needs neither three.js nor the charts.
const Workspace = lazy(() => import("./workspace.tsx"));

export function App() {
  const hasFiles = useApp((state) => state.fingerprint !== undefined);
  return (
    <div className="app">
      <TopBar hasFiles={hasFiles} />
      <Suspense>{hasFiles ? <Workspace /> : <EmptyPage />}</Suspense>
      <Messages />
      <DropOverlay />
    </div>
  );
}
