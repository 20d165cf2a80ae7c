import { expect, it } from "vitest";
import { inWorkspace } from "./workspace.ts";

it("keeps what was placed while it grows, and gives the room of inner or failed work back clean", () => {
  inWorkspace(({ place, zeros, floatsAt }) => {
    const kept = place(Float32Array.of(0, 1, 2, 3).subarray(1));
    const inner = inWorkspace(() => place(new Float32Array(1e6).fill(7)));
    expect(() => inWorkspace(() => zeros(5) && JSON.parse("{"))).toThrow();
    expect(zeros(1e6)).toBe(inner);
    expect(floatsAt(inner, 1e6).some(Boolean)).toBe(false);
    expect([...floatsAt(kept, 3)]).toEqual([1, 2, 3]);
  });
});
