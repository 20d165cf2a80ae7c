// The constants that hosts read too. They stand apart so that those need not load the geometry.

/** In frames: how far each way damping looks. */
export const REACH = 6;

/** The colours of a map of flicker, the same for every frame and every clip. */
export const FLICKER_SCALE = { map: "magnitude", min: 0, max: 0.1 } as const;
