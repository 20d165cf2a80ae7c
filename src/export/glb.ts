// A depth map as a mesh with its photo and its camera, in a binary glTF file.
import { BufferAttribute, BufferGeometry, DoubleSide, Mesh, MeshBasicMaterial, PerspectiveCamera } from "three";
import { GLTFExporter, type GLTFWriter } from "three/addons/exporters/GLTFExporter.js";
import type { DepthMap, Photo } from "../core/depth-map.ts";
import { extentOf } from "../core/fit/pairs.ts";
import { InputError } from "../core/input-error.ts";
import type { Camera } from "../geometry/camera.ts";
import { tornMesh } from "./mesh.ts";
import { picturePng } from "./pictures.ts";

const CLAMP_TO_EDGE = 33_071;

/** The part of a FileReader that the exporter uses. Node has none. */
class BlobReader {
  result?: ArrayBuffer;
  onloadend?: () => void;

  async readAsArrayBuffer(blob: Blob): Promise<void> {
    this.result = await blob.arrayBuffer();
    this.onloadend?.();
  }
}

/** What three.js's types leave out. */
interface Writer extends GLTFWriter {
  readonly json: object;
  processBufferViewImage(image: Blob): Promise<number>;
}

/** The exporter's own way to a texture is through a canvas, which Node lacks and some browsers add noise to. */
function withTexture(png: Uint8Array) {
  return (writer: GLTFWriter) => ({
    async writeMaterialAsync(_: unknown, material: { pbrMetallicRoughness?: object }) {
      const bufferView = await (writer as Writer).processBufferViewImage(new Blob([png as BlobPart]));
      Object.assign((writer as Writer).json, {
        images: [{ mimeType: "image/png", bufferView }],
        samplers: [{ wrapS: CLAMP_TO_EDGE, wrapT: CLAMP_TO_EDGE }],
        textures: [{ source: 0, sampler: 0 }],
      });
      material.pbrMetallicRoughness = { ...material.pbrMetallicRoughness, baseColorTexture: { index: 0 } };
    },
  });
}

/** The material is unlit, since the photo holds its light already. */
export async function meshGlb(depth: DepthMap, camera: Camera, texture: Photo): Promise<Uint8Array> {
  const { positions, uvs, indices } = tornMesh(depth, camera);
  if (indices.length === 0)
    throw new InputError("No three neighbouring pixels lie on one surface, so there is no mesh.");
  const geometry = new BufferGeometry()
    .setAttribute("position", new BufferAttribute(positions, 3))
    .setAttribute("uv", new BufferAttribute(uvs, 2))
    .setIndex(new BufferAttribute(indices, 1));
  const mesh = Object.assign(new Mesh(geometry, new MeshBasicMaterial({ side: DoubleSide })), { name: "Depth" });
  const [nearest, furthest] = extentOf(depth.data);
  const degrees = (360 / Math.PI) * Math.atan(camera.height / 2 / camera.fy);
  const aspect = camera.width / camera.fx / (camera.height / camera.fy);
  const eye = Object.assign(new PerspectiveCamera(degrees, aspect, nearest / 10, furthest * 10), { name: "Camera" });
  globalThis.FileReader ??= BlobReader as never;
  const exporter = new GLTFExporter().register(withTexture(picturePng(texture)));
  return new Uint8Array((await exporter.parseAsync([mesh, eye], { binary: true })) as ArrayBuffer);
}
