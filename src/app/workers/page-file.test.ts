import { afterEach, expect, test, vi } from "vitest";
import { JOINT_READ } from "../../pipeline/joint-reads.ts";
import { readTogether, sourceOf } from "./page-file.ts";

afterEach(() => void vi.unstubAllGlobals());

/** File n holds three bytes of n. The server refuses any request that names the `lost` one. */
function served(count: number, lost?: number) {
  const fetch = vi.fn(async (url: string) => {
    const numbers = url.replace("files/", "").split(",").map(Number);
    const body = Uint8Array.from(numbers.flatMap((number) => [number, number, number]));
    return new Response(body, { status: numbers.some((number) => number === lost) ? 404 : 200 });
  });
  vi.stubGlobal("fetch", fetch);
  return { fetch, pages: Array.from({ length: count }, (_, i) => ({ path: `${i}.png`, size: 3, url: `files/${i}` })) };
}

test("files that are read together take few requests, until they are let go", async () => {
  const { fetch, pages } = served(JOINT_READ.files + 2);
  const release = readTogether(pages);
  for (const [i, page] of pages.entries()) expect([...(await sourceOf(page).read(1, 9))]).toEqual([i, i]);
  expect(fetch).toHaveBeenCalledTimes(2);
  release();
  await sourceOf(pages[0]).read(0, 3);
  expect(fetch).toHaveBeenCalledTimes(3);
});

test("a file that is gone costs only itself", async () => {
  const { pages } = served(3, 1);
  readTogether(pages);
  await expect(sourceOf(pages[1]).read(0, 3)).rejects.toThrow("1.png: The file can no longer be read");
  expect([...(await sourceOf(pages[2]).read(0, 3))]).toEqual([2, 2, 2]);
});
