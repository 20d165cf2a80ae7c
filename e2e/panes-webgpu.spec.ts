// The panes on WebGPU.
import { expectDrawsRight } from "./testing/draws-right.ts";
import { expect, test } from "./testing/page.ts";
import { chooseLayer, drawn, expectColour, picture, WALL } from "./testing/pictures.ts";

test.use({
  launchOptions: {
    executablePath: process.env.CHROMIUM_PATH,
    args: ["--enable-unsafe-webgpu", "--enable-features=Vulkan", "--use-vulkan=swiftshader", "--use-angle=swiftshader"],
  },
});

test("WebGPU draws the right colours", async ({ page }) => {
  await expectDrawsRight(page, "/?renderer=webgpu&backend=wasm");
  for (const layer of ["Relit", "Flying pixels", "Normals"]) {
    await chooseLayer(page, 4, layer);
    await drawn(page);
  }
  await expectColour(picture(page, "Normals"), WALL, [128, 128, 255]);
  const viewer = page.workers().find((worker) => worker.url().includes("render.worker"));
  const submitted = viewer?.evaluate(
    () => new Promise((resolve) => Object.assign(GPUQueue.prototype, { submit: () => resolve(true) })),
  );
  await page.getByRole("slider", { name: "Threshold" }).fill("0.3");
  expect(await submitted).toBe(true);
});
