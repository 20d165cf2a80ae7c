// A large file reaches the page as a folder of parts, each named by its content. So it fits every static host, a broken
// download resumes, and a kept part is never out of date.
import * as z from "zod/mini";
import { InputError } from "../../core/input-error.ts";

export const PARTS_LIST = "parts.json";

const partsList = z.object({
  formatVersion: z.literal(1),
  parts: z.array(z.object({ sha256: z.string().check(z.regex(/^[0-9a-f]{64}$/)), bytes: z.int() })),
});

export type PartsList = z.infer<typeof partsList>;
export type Part = PartsList["parts"][number];

export const partName = ({ sha256 }: Part) => `${sha256}.bin`;
export const sizeOf = (parts: readonly Part[]) => parts.reduce((sum, { bytes }) => sum + bytes, 0);
export const isPartName = (path: string) => path.endsWith(".bin");

export function parsePartsList(text: string, path: string): Part[] {
  try {
    return partsList.parse(JSON.parse(text)).parts;
  } catch {
    throw new InputError(`${path}: the file is cut short, or comes from another version of Depth Inspector.`);
  }
}
