// The panes on WebGPU.

import { TOO_NEAR } from "../src/export/colour-maps.ts";
import { beforeWorker } from "./testing/before-worker.ts";
import { expectDrawsRight } from "./testing/draws-right.ts";
import { expect, openFiles, test } from "./testing/page.ts";
import { BOX, chooseLayer, drawn, expectColour, picture, WALL } from "./testing/pictures.ts";
import { scene } from "./testing/scene.ts";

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

for (const [fault, script] of Object.entries({
  throws: "GPUCanvasContext.prototype.getCurrentTexture = () => { throw new Error('Canvas not configured') }",
  "only reports an error": "GPURenderPassEncoder.prototype.setPipeline = () => {}",
  "cannot compile": `const { createShaderModule } = GPUDevice.prototype;
    GPUDevice.prototype.createShaderModule = function () { return createShaderModule.call(this, { code: "" }) }`,
})) {
  test(`where WebGPU ${fault}, WebGL 2 draws`, async ({ page }) => {
    await beforeWorker(page, "render", script);
    await page.goto("/?renderer=webgpu&backend=wasm");
    await openFiles(page, scene().all);
    await chooseLayer(page, 4, "True classes");
    await expectColour(picture(page, "True classes"), BOX, TOO_NEAR);
  });
}
