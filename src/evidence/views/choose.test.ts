import { expect, it } from "vitest";
import { invertPose } from "../../geometry/projection.ts";
import { poseAt } from "../../geometry/testing/two-walls.ts";
import { choosePartners } from "./choose.ts";

const camera = { width: 320, height: 240, fx: 260, fy: 260, cx: 159.5, cy: 119.5 };
const wall = { width: 4, height: 3, data: new Float32Array(12).fill(Math.log(2)) };
const partner = (name, step, yaw, matches = 200) => ({
  name,
  camera,
  motion: invertPose(poseAt([step, 0, 0], yaw)),
  inliers: Array(matches),
});
const chosen = (most, ...partners) => choosePartners(camera, partners, wall, most).map(({ name }) => name);

it("prefers a partner that sees the whole frame to one with more parallax, and either to a tiny step or few matches", () => {
  const [whole, half] = [partner("whole", 0.12, 0), partner("half", 0.3, 30)];
  expect(chosen(1, half, whole)).toEqual(["whole"]);
  expect(chosen(1, partner("tiny", 0.01, 0), half)).toEqual(["half"]);
  expect(chosen(1, partner("blurred", 0.12, 0, 20), half)).toEqual(["half"]);
});

it("takes next the one that sees what the first does not", () => {
  const partners = [partner("right", 0.2, 25), partner("right again", 0.2, 26), partner("left", 0.2, -38)];
  expect(chosen(1, ...partners)).not.toContain("left");
  expect(chosen(2, ...partners)).toContain("left");
  expect(chosen(9, ...partners)).toHaveLength(3);
});

it("gives up more parallax for the whole frame where the map is dated", () => {
  const partners = [partner("whole", 0.075, 0), partner("most", 0.3, 13)];
  expect([0, 1].map((dated) => choosePartners(camera, partners, wall, 1, dated)[0].name)).toEqual(["most", "whole"]);
});
