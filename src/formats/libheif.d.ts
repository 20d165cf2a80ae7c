// The part of libheif-js that we call. Its own wrapper classes print their errors to standard output.
declare module "libheif-js/libheif-wasm/libheif-bundle.mjs" {
  interface Status {
    readonly code?: unknown;
    readonly message?: string;
  }
  interface Decoded extends Status {
    readonly image: object;
    readonly channels: readonly { readonly stride: number; readonly data: Uint8Array }[];
  }
  export interface Libheif {
    readonly heif_error_code: { readonly heif_error_Ok: unknown };
    readonly heif_colorspace: { readonly heif_colorspace_RGB: unknown };
    readonly heif_chroma: { readonly heif_chroma_interleaved_RGB: unknown };
    heif_context_alloc(): object;
    heif_context_free(context: object): void;
    heif_context_read_from_memory(context: object, bytes: Uint8Array): Status;
    heif_js_context_get_primary_image_handle(context: object): Status;
    heif_image_handle_get_width(handle: object): number;
    heif_image_handle_get_height(handle: object): number;
    heif_image_handle_release(handle: object): void;
    heif_js_decode_image2(handle: object, colours: unknown, chroma: unknown): Decoded | Promise<Decoded>;
    heif_image_release(image: object): void;
  }
  export default function load(): Libheif;
}
