import { expect, test } from "vitest";
import { difference, fillIn, fixed } from "./cells.ts";

test("an absent figure is a dash, and zero has no sign", () => {
  expect([fixed(Number.NaN), fixed(null), fixed(-0.0001), fixed(-0.5, 1)]).toEqual(["–", "–", "0.000", "−0.5"]);
});

test("a difference is signed, and bold only beyond noise", () => {
  expect(difference({ difference: 0.02, interval: [0.01, 0.03], outcome: "better" })).toBe(
    "**+0.020** (+0.010 to +0.030)",
  );
  expect(difference({ difference: 0, interval: [-0.01, 0.01], outcome: "level" })).toBe("0.000 (−0.010 to +0.010)");
});

test("a template cannot keep an unfilled cell", () => {
  expect(fillIn("{{a}} frames", { a: 3 })).toBe("3 frames");
  expect(() => fillIn("{{b}}", { a: 3 })).toThrow("asks for b");
});
