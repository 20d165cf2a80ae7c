/** The browser reads the address some time after the click, and says nothing when it has. */
const KEEP_ADDRESS_MS = 60_000;

export function download(name: string, content: Uint8Array | string | Blob): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(content instanceof Blob ? content : new Blob([content as BlobPart]));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), KEEP_ADDRESS_MS);
}
