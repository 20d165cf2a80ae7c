// The built page in Chromium, as `depth-inspector PHOTO PREDICTION` serves it.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { startServer } from "../../e2e/testing/server.ts";
import { findEncoder } from "../../src/node/open-detector.ts";
import { timingOf } from "../../src/pipeline/benchmark/timing.ts";
import { firstMasks, sliderSteps, webGlRenderer } from "../page/stopwatches.ts";
import { visit } from "../page/visit.ts";
import { findSet, firstFile } from "../setup/data.ts";
import type { Figure } from "./case.ts";

const PROFILES = 3;
const SLIDER_STEPS = 10;
/** A Chromium that has just started is busy with its own interface for a while. */
const STARTING_MS = 3000;
const LIMIT_MS = 120_000;

export async function pageFigures(data: string): Promise<Figure[]> {
  const { rgb, pred } = findSet(data, "nyu-val");
  await findEncoder();
  const server = await startServer([rgb, pred].map(firstFile));
  const visits = [];
  try {
    while (visits.length < PROFILES) visits.push(await visitThrice(server.url));
  } finally {
    server.stop();
  }
  const [{ backend, renderer }] = visits;
  const software = /swiftshader|llvmpipe/i.exec(renderer)?.[0];
  const setting = { adapter: `${backend}, drawn by ${software ?? renderer}`, software: software !== undefined };
  const figure = (name: string, work: string, times: number[]) => ({ name, work, ...setting, ...timingOf(times) });
  return [
    figure(
      "first-masks-cold",
      "First masks, on a first visit",
      visits.map(({ cold }) => cold),
    ),
    figure(
      "first-masks-warm",
      "First masks, on a second visit",
      visits.map(({ warm }) => warm),
    ),
    figure(
      "first-masks-idle",
      "First masks, on a third visit, once the browser has finished starting",
      visits.map(({ idle }) => idle),
    ),
    figure(
      "slider-frame",
      "One step of the threshold slider",
      visits.flatMap(({ steps }) => steps),
    ),
  ];
}

async function visitThrice(url: string) {
  const profile = mkdtempSync(join(tmpdir(), "depth-inspector-bench-"));
  try {
    const cold = await visit(url, profile, (page) => page.evaluate(firstMasks, LIMIT_MS));
    const second = await visit(url, profile, secondVisit);
    return {
      cold,
      ...second,
      idle: await visit(url, profile, (page) => page.evaluate(firstMasks, LIMIT_MS), STARTING_MS),
    };
  } finally {
    rmSync(profile, { recursive: true });
  }
}

async function secondVisit(page: Page) {
  const warm = await page.evaluate(firstMasks, LIMIT_MS);
  await page.locator("[aria-busy=true]").first().waitFor({ state: "detached", timeout: LIMIT_MS });
  const steps = await page.getByRole("slider", { name: "Threshold" }).evaluate(sliderSteps, SLIDER_STEPS);
  const [backend] = (await page.locator(".backend-badge").innerText()).split(" · ");
  return { warm, steps, backend, renderer: await page.evaluate(webGlRenderer) };
}
