import { constants, deflateRawSync } from "node:zlib";
import { deflateSync, zipSync, zlibSync } from "fflate";
import h5wasm from "h5wasm";
import { describe, expect, test } from "vitest";
import { codecs as nodeCodecs } from "#codecs";
import { seededRandom } from "../core/random.ts";
import { ascii, joinBytes, viewOf } from "./bytes.ts";
import { codecs as browserCodecs } from "./codecs.ts";
import { readStoredMap } from "./depth-file.ts";
import { inflatingSource } from "./inflating-source.ts";
import { type Source, sourceFromBytes } from "./source.ts";
import { fixtureBytes, npyHeader } from "./testing/fixtures.ts";
import { decodeLzw } from "./tiff-lzw.ts";
import { openZip } from "./zip.ts";

const text = (content: string) => new TextEncoder().encode(content);

function patched(name: string, change: (view: DataView, find: (mark: string) => number) => void): Uint8Array {
  const bytes = fixtureBytes(name);
  change(viewOf(bytes), (mark) => ascii(bytes).indexOf(mark) + mark.length);
  return bytes;
}

/** The header, followed by zeros that may not be read. */
function hollow(head: Uint8Array, size: number): Source {
  const read = async (start: number, end: number) => {
    if (end > 2 ** 20) throw new Error("read past the header");
    const bytes = new Uint8Array(end - start);
    bytes.set(head.subarray(start, end));
    return bytes;
  };
  return { path: "huge", size, read };
}

describe("a map past 64 megapixels is refused from its header", () => {
  test.each(
    Object.entries({
      png: patched("stored.png", (view) => view.setUint32(16, 2_000_000)),
      jpeg: patched("photo-exif-1.jpg", (view, find) => view.setUint32(find("\xff\xc0") + 3, 0x2400_2400)),
      webp: patched("photo.webp", (view) => view.setUint32(21, 0x0fff_ffff, true)),
      exr: patched("metres-r.exr", (view, find) => view.setInt32(find("dataWindow\0box2i\0") + 12, 2_000_000, true)),
      tiff: patched("metres-tiled.tiff", (view) => view.setUint32(18, 2_000_000, true)),
      mat: patched("metres.mat", (view, find) => view.setUint32(find("#\0\0\0"), 2_000_000, true)),
      dpt: patched("metres.dpt", (view) => view.setUint32(4, 2_000_000, true)),
      npy: npyHeader([8001, 8000]),
      pfm: text("Pf\n9000 9000\n-1\n"),
      pgm: text("P5 9000 9000 65535\n"),
      colmap: text("9000&9000&1&"),
      hdf5: fixtureBytes("too-large.h5"),
    }),
  )("%s", async (format, head) => {
    const source = format === "mat" ? sourceFromBytes("huge", head) : hollow(head, 2 ** 30);
    await expect(readStoredMap(source)).rejects.toThrow(/^huge: .* past the limit of 64 megapixels/);
  });

  test("in an NPZ", async () => {
    const npz = zipSync({ "depth.npy": joinBytes([npyHeader([9000, 9000]), new Uint8Array(2 ** 20)]) });
    await expect(readStoredMap(sourceFromBytes("a.npz", npz))).rejects.toThrow("64 megapixels");
  });
});

test("a file past 2 GiB is refused", async () => {
  await expect(readStoredMap(hollow(npyHeader([2, 2]), 2 ** 31 + 1))).rejects.toThrow("past the limit of 2 GiB");
});

describe("decompression stops at the declared size", () => {
  const bomb = new Uint8Array(2 ** 22);

  test.each(Object.entries({ nodeCodecs, browserCodecs }))("%s", async (_, { inflate }) => {
    // Every browser that the page takes can free a buffer so. Node 20 cannot.
    ArrayBuffer.prototype.transfer ??= () => new ArrayBuffer(0);
    expect(await inflate(zlibSync(bomb), bomb.length, "deflate")).toHaveLength(bomb.length);
    await expect(inflate(zlibSync(bomb), bomb.length - 1, "deflate")).rejects.toThrow();
    await expect(inflate(zlibSync(bomb).subarray(0, -9), bomb.length, "deflate")).rejects.toThrow();
  });

  test("in a PNG", async () => {
    const [png, data] = [fixtureBytes("stored.png"), zlibSync(bomb)];
    const length = new Uint8Array(Uint32Array.of(data.length).buffer).reverse();
    const bytes = joinBytes([png.subarray(0, 33), length, text("IDAT"), data, new Uint8Array(4), png.subarray(-12)]);
    await expect(readStoredMap(sourceFromBytes("a.png", bytes))).rejects.toThrow("larger than its header says");
  });

  test("in a ZIP", async () => {
    const zip = zipSync({ a: bomb });
    viewOf(zip).setUint32(ascii(zip).indexOf("PK\x01\x02") + 24, 100, true);
    const [entry] = await openZip(sourceFromBytes("a.zip", zip));
    await expect(entry.read(0, entry.size)).rejects.toThrow("larger than its header says");
  });

  test("in HDF5", async () => {
    const library = await h5wasm.ready;
    const random = seededRandom(1);
    const data = new Uint16Array(400 * 400).map(() => random() * 2 ** 16);
    const file = new h5wasm.File("/made.h5", "w");
    file.create_dataset({ name: "depth", data, shape: [400, 400], chunks: [400, 400], compression: 9 });
    file.close();
    const bytes = library.FS.readFile("/made.h5") as Uint8Array;
    const read = () => readStoredMap(sourceFromBytes("a.h5", bytes));
    expect((await read()).values.at(-1)).toBe(data.at(-1));

    // Noise does not shrink, so its chunk has room for a stream of 256 MiB of zeros.
    const zeros = deflateRawSync(bomb, { finishFlush: constants.Z_FULL_FLUSH });
    bytes.set(joinBytes(Array(64).fill(zeros)), ascii(bytes).indexOf("\x78\xda") + 2);
    await expect(read()).rejects.toThrow("larger than its header says");
    expect(library.HEAPU8.length).toBeLessThan(2 ** 27);
  });

  test("in LZW", () => {
    expect(decodeLzw(new Uint8Array(300), 10)).toHaveLength(10);
  });

  test("a compressed stream is read in ranges, forward and back", async () => {
    const bytes = Uint8Array.from({ length: 300_000 }, (_, i) => (i * i) % 251);
    const source = inflatingSource(sourceFromBytes("a", deflateSync(bytes, { level: 0 })), bytes.length, "deflate-raw");
    const ranges = [
      [5, 9000],
      [9000, 9001],
      [280_000, 400_000],
      [100, 200],
    ];
    const parts = await Promise.all(ranges.map(([start, end]) => source.read(start, end)));
    expect(parts).toEqual(ranges.map(([start, end]) => bytes.subarray(start, end)));
  });
});

test("a changed byte in a ZIP's entry is noticed", async () => {
  const zip = zipSync({ "depth.npy": fixtureBytes("metres.npy") }, { level: 0 });
  zip[1000] ^= 1;
  await expect(readStoredMap(sourceFromBytes("a.npz", zip))).rejects.toThrow("checksum");
});
