// The bar across the top, which is there with or without files.
import { FileUp, FolderOpen } from "lucide-react";
import { Button, FileButton } from "../controls/buttons.tsx";
import { lazyPart } from "../controls/lazy-part.tsx";
import { pickedFiles } from "../loading/file-lists.ts";
import { openFiles, openSample, SAMPLES } from "../loading/open.ts";
import { BackendBadge } from "./backend-badge.tsx";
import logo from "./logo.svg";
import { ThresholdControl } from "./threshold-control.tsx";

const ExportMenu = lazyPart(async () => (await import("../exporting/export-menu.tsx")).ExportMenu);

const open = (files: File[]) => openFiles(pickedFiles(files));

export function TopBar({ hasFiles }: { hasFiles: boolean }) {
  return (
    <header className="top-bar">
      <img src={logo} alt="" width={18} height={18} />
      <h1>Depth Inspector</h1>
      <FileButton pick="files" look="quiet" onFiles={open}>
        <FileUp /> Open files
      </FileButton>
      <FileButton pick="folder" look="quiet" onFiles={open}>
        <FolderOpen /> Open folder
      </FileButton>
      {hasFiles &&
        SAMPLES.filter(({ views }) => !views).map(({ folder, name, description }) => (
          <Button key={folder} look="quiet" title={description} onClick={() => openSample({ folder })}>
            {name}
          </Button>
        ))}
      <div className="grow top-bar-middle">
        <ThresholdControl />
      </div>
      <BackendBadge />
      {hasFiles && <ExportMenu />}
    </header>
  );
}
