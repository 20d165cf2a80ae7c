import "./styles/base.css";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { servedFiles } from "./loading/file-lists.ts";
import { openFiles, startPairingStage } from "./loading/open.ts";
import { App } from "./shell/app.tsx";
import { isStaticSite, keepOffline } from "./shell/offline.ts";
import { startCorrectionStages } from "./stages/correction.ts";
import { startFindingsStage } from "./stages/findings.ts";
import { startFrameStages } from "./stages/frames.ts";
import { showError } from "./store/messages.ts";
import { keepSettings } from "./store/saved-settings.ts";

keepSettings();
startPairingStage();
startFrameStages();
startFindingsStage();
startCorrectionStages();

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <App />
  </StrictMode>,
);

if (isStaticSite) keepOffline();
else servedFiles().then((files) => files.length > 0 && openFiles(files), showError);
