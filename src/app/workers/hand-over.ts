import { transfer } from "comlink";

/** Marks every typed array in the value to be moved by Comlink, not copied. The sender can no longer use them. */
export function handOver<T extends object>(value: T): T {
  const buffers = new Set<ArrayBuffer>();
  const collect = (part: unknown): void => {
    if (ArrayBuffer.isView(part)) buffers.add(part.buffer as ArrayBuffer);
    else if (part && typeof part === "object") Object.values(part).forEach(collect);
  };
  collect(value);
  return transfer(value, [...buffers]);
}
