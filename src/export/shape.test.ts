// The mesh and the normal map.
import fc from "fast-check";
import { decode } from "fast-png";
import { expect, test } from "vitest";
import type { Plane } from "../core/depth-map.ts";
import { viewOf } from "../formats/bytes.ts";
import { openCvDistortion, rayOfPixel } from "../geometry/distortion.ts";
import { meshGlb } from "./glb.ts";
import { tornMesh } from "./mesh.ts";
import { normalMapPng } from "./normal-map.ts";

const CAMERA = { width: 8, height: 6, fx: 200, fy: 160, cx: 3, cy: 2 };
const mapOf = (at: (x: number, y: number) => number): Plane => ({
  width: 8,
  height: 6,
  data: Float32Array.from({ length: 48 }, (_, i) => at(i % 8, Math.floor(i / 8))),
});
/** A box at 2 m, a column of flying pixels, and a wall at 4 m with a hole in its corner. */
const STEP = mapOf((x, y) => (x < 3 ? 2 : x === 3 ? 3 : x + y === 12 ? Number.NaN : 4));

test("the mesh tears at an edge, leaves out what floats there, and faces the camera", () => {
  const { positions, indices } = tornMesh(STEP, CAMERA);
  expect([positions.length / 3, indices.length / 3]).toEqual([48 - 6 - 1, 2 * 5 * (2 + 3) - 1]);
  for (let i = 0; i < indices.length; i += 3) {
    const [a, b, c] = [...indices.subarray(i, i + 3)].map((vertex) => positions.subarray(3 * vertex));
    expect([b[2], c[2]]).toEqual([a[2], a[2]]);
    expect((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])).toBeGreaterThan(0);
  }
});

test("ground stays whole toward the horizon, where it is as steep as an edge", () => {
  const data = Float32Array.from({ length: 16 * 40 }, (_, i) => 100 / (8 + (i >> 4)));
  const camera = { width: 16, height: 40, fx: 500, fy: 500, cx: 7.5, cy: -8 };
  const { positions } = tornMesh({ ...camera, data }, camera);
  expect(Math.min(...positions)).toBe(-12.5);
});

test("each vertex lies on the ray through its own place on the photo", () => {
  const { positions, uvs } = tornMesh(STEP, CAMERA);
  for (let vertex = 0; vertex < uvs.length / 2; vertex++) {
    const [x, y, z] = positions.subarray(3 * vertex);
    expect((CAMERA.fx * x) / -z + CAMERA.cx).toBeCloseTo(8 * uvs[2 * vertex] - 0.5, 4);
    expect((CAMERA.fy * y) / z + CAMERA.cy).toBeCloseTo(6 * uvs[2 * vertex + 1] - 0.5, 4);
  }
});

test("the GLB holds the photo as the mesh's texture, and the camera", async () => {
  const photo = { width: 2, height: 1, rgb: Uint8Array.of(1, 2, 3, 4, 5, 6) };
  const bytes = await meshGlb(STEP, CAMERA, photo);
  const end = 20 + viewOf(bytes).getUint32(12, true);
  const { materials, textures, images, bufferViews, cameras } = JSON.parse(
    new TextDecoder().decode(bytes.subarray(20, end)),
  );
  const { source } = textures[materials[0].pbrMetallicRoughness.baseColorTexture.index];
  const { byteOffset } = bufferViews[images[source].bufferView];
  expect([...decode(bytes.slice(end + 8 + byteOffset)).data]).toEqual([...photo.rgb]);
  expect(Math.tan(cameras[0].perspective.yfov / 2)).toBeCloseTo(3 / 160, 6);
});

test("a map with no surface is refused", async () => {
  const dots = mapOf((x, y) => ((x + y) % 2 ? 2 : Number.NaN));
  await expect(meshGlb(dots, CAMERA, { width: 1, height: 1, rgb: new Uint8Array(3) })).rejects.toThrow("no mesh");
});

test("a plane has its own normal at every pixel, up to an edge and the border", () => {
  const tilt = fc.integer({ min: -200, max: 200 }).map((percent) => percent / 100);
  const property = fc.property(tilt, tilt, (right, up) => {
    const facing = (x: number, y: number) =>
      1 - (right * (x - CAMERA.cx)) / CAMERA.fx + (up * (y - CAMERA.cy)) / CAMERA.fy;
    const { data } = decode(
      normalMapPng(
        mapOf((x, y) => (x < 4 ? 2 : 5) / facing(x, y)),
        CAMERA,
      ),
    );
    const normal = [right, up, 1].map((part) => part / Math.hypot(right, up, 1));
    for (const [i, level] of data.entries()) expect(Math.abs(level / 127.5 - 1 - normal[i % 3])).toBeLessThan(0.005);
  });
  fc.assert(property, { seed: 1, numRuns: 20 });
});

test("so has a plane that is seen through a lens that distorts", () => {
  const distortion = openCvDistortion([-0.25, 0.05, 0.01, -0.02]);
  const camera = { width: 200, height: 150, fx: 170, fy: 160, cx: 95, cy: 80, distortion };
  const plane = new Float32Array(200 * 150).map((_, i) => {
    const [across, down] = rayOfPixel(camera, i % 200, Math.floor(i / 200));
    return 2 / (1 - 0.5 * across + 0.4 * down);
  });
  const { data } = decode(normalMapPng({ ...camera, data: plane }, camera));
  const normal = [0.5, 0.4, 1].map((part) => part / Math.hypot(0.5, 0.4, 1));
  const worst = Array.from(data).reduce(
    (most, level, i) => Math.max(most, Math.abs(level / 127.5 - 1 - normal[i % 3])),
    0,
  );
  expect(worst).toBeLessThan(0.015);
});
