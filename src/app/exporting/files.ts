// Hands files to the user, under names that are safe on every system.
import type { Content } from "../../formats/bytes.ts";

/** The browser reads the address some time after the click, and says nothing when it has. */
const KEEP_ADDRESS_MS = 60_000;

export function download(name: string, content: Content | Blob): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(content instanceof Blob ? content : new Blob([content].flat() as BlobPart[]));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), KEEP_ADDRESS_MS);
}

/** A name as a relative path that stays inside its archive, and that every system can unpack. */
export function safePath(name: string): string {
  return name
    .split("/")
    .filter((part) => part !== "")
    .map((part) => (/^\.+$/.test(part) ? part.replaceAll(".", "_") : part.replace(/[\\:*?"<>|\p{Cc}]/gu, "_")))
    .join("/");
}

/** A name as one part of a path. */
export function safeName(name: string): string {
  return safePath(name).replaceAll("/", "-");
}

/** Gives a safe name back, with a number after it if it has been given before, in any letter case. */
export function distinctNames(): (name: string) => string {
  const taken = new Set<string>();
  return (name) => {
    let candidate = name;
    for (let count = 2; taken.has(candidate.toLowerCase()); count++) candidate = `${name} (${count})`;
    taken.add(candidate.toLowerCase());
    return candidate;
  };
}
