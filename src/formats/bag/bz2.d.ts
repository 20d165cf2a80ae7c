// The package has no types of its own.
declare module "bz2" {
  const bz2: { decompress(bytes: Uint8Array, checkCrc: boolean): Uint8Array };
  export default bz2;
}
