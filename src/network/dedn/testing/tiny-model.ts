import { readFileSync } from "node:fs";

const read = (name: string) => new Uint8Array(readFileSync(new URL(`../fixtures/tiny/${name}`, import.meta.url)));

/** A random detector with a 20×28 grid, from models/scripts/dedn_fixture.py. */
export function tinyModel() {
  const manifest = JSON.parse(new TextDecoder().decode(read("manifest.json")));
  return { manifest, weights: read("dedn.safetensors"), encoder: read("model.safetensors") };
}
