// A dropped clip, through its flicker and its timeline, to the steadied download.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { strFromU8, unzipSync } from "fflate";
import { frameName, misscaled, spreadOfScale, walk } from "../src/flicker/testing/clips.ts";
import { encodeNpy } from "../src/formats/npy.ts";
import { HAS_FFMPEG } from "../src/formats/video/testing/clips.ts";
import { downloaded, dropFiles, expect, expectAccessible, section, test } from "./testing/page.ts";

test.skip(!HAS_FFMPEG, "The clip is written with ffmpeg.");

test("a dropped clip is measured, shown and saved steadied", async ({ page }, info) => {
  const shots = walk(10);
  const given = misscaled(shots);
  const path = info.outputPath("walk.webm");
  const raw = "-v error -f rawvideo -pix_fmt rgb24 -s 320x240 -r 10 -i - -c:v libvpx-vp9 -pix_fmt yuv420p -cpu-used 5";
  execFileSync("ffmpeg", [...raw.split(" "), path], { input: Buffer.concat(shots.map(({ photo }) => photo.rgb)) });

  await page.goto("/");
  await dropFiles(page, [{ name: "walk.webm", bytes: readFileSync(path) }]);
  await page.getByRole("tab", { name: "Steady" }).click();
  await expect(section(page, "Flicker")).toContainText("Add the clip’s predicted depth");
  await dropFiles(
    page,
    given.map((map, i) => ({ name: `depth_${frameName(i)}.npy`, bytes: encodeNpy(map) })),
  );
  await expect(section(page, "Flicker")).toContainText(/changes by \d+\.\d % a frame.*Steadying leaves 0\.\d+ %/, {
    timeout: 60_000,
  });
  await expect(page.getByRole("img", { name: "Where it flickers" })).toBeVisible();

  const timeline = section(page, "Timeline");
  await timeline.getByRole("button", { name: "Add the expected error" }).click();
  const plot = timeline.locator(".u-over");
  const { width = 0 } = (await plot.boundingBox()) ?? {};
  await plot.click({ position: { x: (6 / 9) * width, y: 20 } });
  await expect(page.getByText("7 / 10")).toBeVisible();
  await expect(timeline.locator(".chart-values")).toContainText(/Flicker\d.*Expected error\d/);
  await page.getByRole("button", { name: "Show it steadied" }).click();
  await expect(page.getByRole("img", { name: "Steadied depth" })).toBeVisible();
  await expectAccessible(page);

  const files = unzipSync(await downloaded(page, "Save the steadied maps"));
  const { frames } = JSON.parse(strFromU8(files["flicker.json"]));
  expect(frames[6]).toMatchObject({ name: "walk/0006", time: expect.closeTo(0.6), cut: false });
  const maps = shots.map(({ truth }, i) => {
    const bytes = files[`steadied/${frames[i].name}.npy`];
    return { ...truth, data: new Float32Array(bytes.slice(-truth.data.byteLength).buffer) };
  });
  expect(spreadOfScale(given, shots)).toBeGreaterThan(0.06);
  expect(spreadOfScale(maps, shots)).toBeLessThan(0.01);
});
