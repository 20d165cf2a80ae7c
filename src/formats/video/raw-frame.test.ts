import fc from "fast-check";
import { expect, test } from "vitest";
import { halvingOf, packedRgb, toRgb } from "./raw-frame.ts";

const noise = (length: number, top: number) => Array.from({ length }, (_, i) => (i * i * 37 + i * 101) % top);
const widths = fc.oneof(fc.integer({ min: 1, max: 11 }), fc.constant(4101));

test("every layout of planes gives BT.709's colours", () => {
  const formats = fc.constantFrom("420", "422", "444", "NV12", "420P10");
  const holds = fc.property(formats, widths, (format, width) => {
    const [height, stride, bits] = [3, width + 3, format.endsWith("P10") ? 10 : 8];
    const samples = (bits > 8 ? Uint16Array : Uint8Array).from(noise(3 * stride * height, 2 ** bits));
    const channels = [0, 1, 2].map((i) =>
      i > 0 && format === "NV12"
        ? { offset: stride * height + i - 1, stride, step: 2 }
        : { offset: i * stride * height, stride, step: 1 },
    );
    const halved = halvingOf(format);
    const { rgb } = toRgb({ width, height, samples, bits, channels, halved, matrix: "bt709" });
    const misses = Array.from(rgb, (value, at) => {
      const [x, row] = [Math.floor(at / 3) % width, Math.floor(at / 3 / width)];
      const [y, u, v] = channels.map(({ offset, step }, i) => {
        const [across, down] = i === 0 ? [0, 0] : halved;
        const sample = samples[offset + (row >> down) * stride + (x >> across) * step] / 2 ** (bits - 8);
        return i === 0 ? (sample - 16) / 219 : (sample - 128) / 224;
      });
      const exact = 255 * [y + 1.5748 * v, y - 0.1873 * u - 0.4681 * v, y + 1.8556 * u][at % 3];
      return Math.abs(value - Math.min(Math.max(exact, 0), 255));
    });
    expect(Math.max(...misses)).toBeLessThan(0.53);
  });
  fc.assert(holds, { seed: 1, numRuns: 30 });
});

test("packed RGB comes through, without any fourth channel", () => {
  const holds = fc.property(widths, fc.constantFrom(3, 4), (width, step) => {
    const samples = Uint8Array.from(noise(2 * width * step, 256));
    expect(toRgb(packedRgb({ width, height: 2 }, samples)).rgb).toEqual(samples.filter((_, i) => i % step < 3));
  });
  fc.assert(holds, { seed: 1, numRuns: 15 });
});
