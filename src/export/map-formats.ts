// The formats that a map is written in. They stand apart from the writers, which load only when one is needed.

/** Each is also its file's extension. */
export const MAP_FORMATS = ["npy", "png", "exr", "tiff"] as const;
export type MapFormat = (typeof MAP_FORMATS)[number];
