// Draws the page, and opens the server's files.
import "./styles/base.css";
import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { Contained } from "./controls/lazy-part.tsx";
import { placePopovers } from "./controls/place-popovers.ts";
import { servedFiles } from "./loading/file-lists.ts";
import { openFiles } from "./loading/open.ts";
import { App } from "./shell/app.tsx";
import { isStaticSite, keepOffline } from "./shell/offline.ts";
import { results } from "./state/results.ts";
import { keepSettings } from "./state/saved-settings.ts";
import { showError, useView } from "./state/view.ts";
import { followNetwork } from "./workers/network.ts";

// too-old.js takes it away in a browser that lacks something.
const root = document.getElementById("root");

async function openServedFiles(): Promise<void> {
  const files = await servedFiles();
  if (files.length > 0) await openFiles(files);
}

if (root) {
  followNetwork((network) => useView.setState({ network }));
  keepSettings();
  placePopovers();
  const opening = isStaticSite ? undefined : openServedFiles().catch(showError);
  createRoot(root).render(
    <StrictMode>
      <QueryClientProvider client={results}>
        <Contained>
          <App opening={opening} />
        </Contained>
      </QueryClientProvider>
    </StrictMode>,
  );
  if (isStaticSite) keepOffline();
}
