import { expect, test } from "vitest";
import { seededRandom } from "../core/random.ts";
import type { Frame } from "../dataset/frame.ts";
import { FrameLoader } from "../dataset/frame-loader.ts";
import { encodePng8 } from "../formats/png-writer.ts";
import { sourceFromBytes } from "../formats/source.ts";
import { loadPartners, offerPartners } from "./partners.ts";
import { DEFAULT_PLAN } from "./plan.ts";

const [WIDTH, HEIGHT, TILE] = [96, 72, 6];

/** A wall of random tiles around a colour of its own, seen from `left` pixels along it. */
function wall(seed: number, left: number): Uint8Array {
  const random = seededRandom(seed);
  const tint = [0, 1, 2].map(() => 0.1 + 0.9 * random());
  const tiles = Array.from({ length: 4096 }, () => 255 * random());
  const data = Uint8Array.from({ length: 3 * WIDTH * HEIGHT }, (_, i) => {
    const [x, y] = [(Math.floor(i / 3) % WIDTH) + left, Math.floor(i / 3 / WIDTH)];
    return tint[i % 3] * tiles[Math.floor(x / TILE) * 12 + Math.floor(y / TILE)];
  });
  return encodePng8({ width: WIDTH, height: HEIGHT, data, channels: 3 });
}

/** The photos are named by their places. */
async function partnersOf(photos: readonly Uint8Array[], place: number, { searches = true, count = 5 } = {}) {
  const frames = photos.map((_, i): Frame => ({ name: `${i}`, photo: { path: `${i}.png` }, predictions: [] }));
  const opened = new Set<string>();
  const loader = new FrameLoader((path) => {
    const bytes = photos[Number.parseInt(path, 10)];
    opened.add(path);
    return sourceFromBytes(path, bytes);
  });
  const offer = offerPartners({ frames }, frames[place], { ...DEFAULT_PLAN, evidence: { views: { count } } }, searches);
  const size = { width: WIDTH, height: HEIGHT };
  const { partners, passedOver } = await loadPartners(loader, frames[place], size, offer, {});
  return { gaps: partners.map(({ name }) => Number(name) - place), passedOver, opened: opened.size };
}

const walk = (count: number, stride: number) =>
  Array.from({ length: count }, (_, i) => wall(1, Math.floor(i * stride)));

test("a sequence gives the gaps 1, 2, 3, 4, 6 and 8 each way, and no other photo is opened", async () => {
  expect(await partnersOf(walk(40, 3), 20)).toMatchObject({
    gaps: [1, 2, 3, 4, 6, 8].flatMap((gap) => [gap, -gap]),
    opened: 13,
  });
});

test("where the camera creeps, the gaps start at the first that shows a change", async () => {
  const { gaps } = await partnersOf(walk(80, 1 / 8), 44);
  expect(gaps).toHaveLength(12);
  expect(Math.min(...gaps.map(Math.abs))).toBeGreaterThanOrEqual(3);
});

test("in no order, a photo finds the one that overlaps it, and the unlike ones are passed over", async () => {
  const photos = Array.from({ length: 30 }, (_, i) => (i === 27 ? wall(3, 16) : wall(i, 0)));
  const { gaps, passedOver } = await partnersOf(photos, 3);
  expect(gaps[0]).toBe(24);
  expect(gaps).not.toContain(Number(passedOver[0].name) - 3);
  expect(passedOver[0].reason).toContain("unlike");
});

test("the search is bounded, however large the set", async () => {
  const photos = Array.from({ length: 200 }, (_, i) => wall(i, 0));
  expect((await partnersOf(photos, 100)).opened).toBe(65);
});

test("the only other photo is a partner however it looks, unless views are off", async () => {
  const photos = [wall(1, 0), wall(2, 0)];
  expect((await partnersOf(photos, 0)).gaps).toEqual([1]);
  expect(await partnersOf(photos, 0, { count: 1 })).toMatchObject({ gaps: [], opened: 0 });
});

test("a large partner is shrunk, and its camera with it", async () => {
  const [width, height] = [2048, 1536];
  const source = sourceFromBytes(
    "a.png",
    encodePng8({ width, height, data: new Uint8Array(3 * width * height).fill(99), channels: 3 }),
  );
  const camera = { width, height, fx: 2000, fy: 2000, cx: 1023.5, cy: 767.5 };
  const loaded = await new FrameLoader(() => source).loadSmallPhoto({
    name: "a",
    photo: source,
    camera,
    predictions: [],
  });
  expect(loaded).toMatchObject({ photo: { photo: { width: 1024, height: 768 } }, camera: { fx: 1000, cx: 511.5 } });
  expect(new Set(loaded.photo?.photo.rgb)).toEqual(new Set([99]));
});

test("weights that do not search get their neighbours as they come, past a damaged one", async () => {
  const photos = [wall(1, 0), wall(2, 0), Uint8Array.of(1, 2, 3), wall(4, 0), wall(5, 0)];
  expect((await partnersOf(photos, 1, { searches: false, count: 3 })).gaps).toEqual([-1, 2]);
});
