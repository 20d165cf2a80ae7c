// The artist's job: look at a map's fine shape, enlarge it, and save it in each format and as a mesh.
import { readFile } from "node:fs/promises";
import { decode } from "fast-png";
import { resizeSmooth } from "../src/core/resample.ts";
import { readStoredMap } from "../src/formats/depth-file.ts";
import { encodeNpy } from "../src/formats/npy.ts";
import { encodePng8 } from "../src/formats/png-writer.ts";
import { sourceFromBytes } from "../src/formats/source.ts";
import { openCvDistortion, rayOfPixel } from "../src/geometry/distortion.ts";
import { FLYING } from "../src/viewer/paint.ts";
import { detected, dropFiles, expect, expectAccessible, exported, test } from "./testing/page.ts";
import { chooseLayer, colourAt, dragAcross, drawn, expectColour, picture, pixelsOf, WALL } from "./testing/pictures.ts";
import { scene } from "./testing/scene.ts";

const room = scene({ name: "a" });
const small = resizeSmooth(room.maps.truth, { width: 40, height: 30 });
const FLOOR = { u: 0.8, v: 0.9 };

test("normals, a light that moves and flying pixels need no truth", async ({ page }) => {
  await page.goto("/");
  await dropFiles(page, [room.photo, { ...room.prediction, bytes: encodeNpy(small) }]);
  await detected(page);
  for (const [i, layer] of ["Normals", "Relit", "Flying pixels"].entries()) await chooseLayer(page, i + 1, layer);
  await expectColour(picture(page, "Normals"), WALL, [128, 128, 255]);
  expect((await colourAt(picture(page, "Normals"), FLOOR))[1]).toBeGreaterThan(250);

  const relit = picture(page, "Relit");
  await page.getByLabel("Surface").selectOption("Plain grey");
  const floorShade = async () => (await colourAt(relit, FLOOR))[0];
  await dragAcross(relit, WALL, { u: 0.5, v: 0.02 });
  await expect.poll(floorShade).toBeGreaterThan(200);
  await dragAcross(relit, WALL, { u: 0.5, v: 0.9 });
  await expect.poll(floorShade).toBeLessThan(50);
  await expectAccessible(page);

  async function countFlying() {
    await drawn(page);
    const { rgba } = await pixelsOf(picture(page, "Flying pixels"));
    return rgba.filter((red, i) => i % 4 === 0 && red === FLYING[0] && rgba[i + 1] === FLYING[1]).length;
  }
  const smeared = await countFlying();
  expect(smeared).toBeGreaterThan(500);
  await page.getByRole("button", { name: "Export" }).click();
  await page.getByLabel("Enlarge to the photo").check();
  await expect(page.getByText("Enlarged, 160×120")).toBeVisible();
  expect(await countFlying()).toBeLessThan(smeared / 10);
});

test("a slanted wall has one normal, even through a lens that distorts", async ({ page }) => {
  const lens = { width: 160, height: 120, fx: 140, fy: 140, cx: 79.5, cy: 59.5 };
  const distortion = [-0.18];
  const camera = { ...lens, distortion: openCvDistortion(distortion) };
  const data = new Float32Array(160 * 120).map((_, i) => 2 / (1 - rayOfPixel(camera, i % 160, Math.floor(i / 160))[0]));
  await page.goto("/");
  await dropFiles(page, [
    room.photo,
    { ...room.prediction, bytes: encodeNpy({ ...lens, data }) },
    { name: "cameras.json", bytes: Buffer.from(JSON.stringify({ ...lens, distortion })) },
  ]);
  await chooseLayer(page, 1, "Normals");
  for (const u of [0.1, 0.5, 0.9]) await expectColour(picture(page, "Normals"), { u, v: 0.1 }, [218, 128, 218]);
});

test.describe(() => {
  test.use({ pictures: false });

  test("an 8-bit map leaves in each format, the right way round, each under its own name", async ({ page }) => {
    const levels = Uint8Array.from(small.data, (metres) => Math.round(800 / metres - 150));
    await page.goto("/");
    await dropFiles(page, [
      room.photo,
      { name: "a_depth.png", bytes: encodePng8({ ...small, data: levels, channels: 1 }) },
    ]);
    await page.getByRole("button", { name: "White is near" }).click();
    await detected(page);
    async function save(format: string) {
      const [download] = await Promise.all([page.waitForEvent("download"), exported(page, `Save the depth ${format}`)]);
      const name = download.suggestedFilename();
      return { name, ...(await readStoredMap(sourceFromBytes(name, await readFile(await download.path())))) };
    }
    for (const format of ["NPY", "EXR", "TIFF"]) {
      const values = Float32Array.from(levels);
      expect(await save(format)).toMatchObject({ name: `a-relative.${format.toLowerCase()}`, values });
    }

    await page.getByRole("button", { name: "Export" }).click();
    await page.getByLabel("Enlarge to the photo").check();
    await page.keyboard.press("Escape");
    const { name, width, values } = await save("PNG");
    expect([name, width]).toEqual(["a-relative-enlarged.png", 160]);
    // The box is the nearest thing, and the wall the furthest.
    expect(values[78 * 160 + 48]).toBeGreaterThan(60_000);
    expect(values[18 * 160 + 48]).toBeLessThan(1000);

    expect(decode(await exported(page, "Normal map PNG"))).toMatchObject({ width: 160, channels: 3 });
    expect((await exported(page, "Textured mesh GLB")).toString("latin1")).toMatch(/^glTF.*baseColorTexture/s);
  });
});
