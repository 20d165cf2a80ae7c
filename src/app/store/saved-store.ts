import type * as z from "zod/mini";
import { create } from "zustand";
import { persist } from "zustand/middleware";

/** Settings that survive a reload. Give each field a `z.catch`: its value is the default, and replaces a bad one. */
export function savedStore<T extends object>(name: string, schema: z.ZodMiniType<T>) {
  const defaults = schema.parse({});
  return create<T>()(
    persist(() => defaults, {
      name: `depth-inspector.${name}`,
      merge: (saved) => schema.safeParse(saved).data ?? defaults,
    }),
  );
}
