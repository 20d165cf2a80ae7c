// The module's memory, after the compiler's own data. It has ten pages, and only a workspace's grows: a map of any size passes
// through it in blocks that stay in the cache.

/** Pixels in a block. */
export const BLOCK = 4096;
/** Loops take this many pixels at a time, so a short block is filled up to a multiple of it. */
export const STEP = 32;

/**
 * The addresses of two blocks of float32, and of the float64 sums that a loop leaves. They start well into a page: a
 * large array starts 16 bytes into one, and AMD's Zen copies six times as slowly to just ahead of its source in a page.
 */
export const FIRST = 4096 + 256;
export const SECOND = FIRST + 4 * BLOCK;
export const SUMS = SECOND + 4 * BLOCK;

/** Lines are scored this many at a time, with a float32 for each in these three. */
export const MOST_LINES = 64;
export const ALPHAS = SUMS + 256;
export const BETAS = ALPHAS + 4 * MOST_LINES;
export const LINE_ERRORS = BETAS + 4 * MOST_LINES;

/** A map is resized this many columns at a time. Each has two int32 columns of the source, and a float64 between. */
export const TILE = 1024;
export const LOWS = LINE_ERRORS + 4 * MOST_LINES;
export const HIGHS = LOWS + 4 * TILE;
export const FRACTIONS = HIGHS + 4 * TILE;
/** A row of float32, and then room for two of float64. The triangle filter leaves up to three channels there. */
export const RESIZED = FRACTIONS + 8 * TILE;

/** A PNG is unfiltered in stripes of this many rows. */
export const STRIPE = 8;
export const WIDEST_STRIPE = 16_384;
/** Rows start and end up to `STRIPE` pixels out of step, so each has a margin. */
export const ROW_BYTES = 2 * WIDEST_STRIPE + 64;
export const STRIPE_DATA = RESIZED + 20 * TILE;
export const STRIPE_ROWS = STRIPE_DATA + STRIPE * ROW_BYTES;

// The rest share the stripes' room, since no loop keeps anything there from one task to the next.

/** Descriptors of 32 bytes each. */
export const DESCRIPTORS = STRIPE_DATA;

/** A spot's features, as float32: its trend's, from these places on its broad and rough parts', and then three sizes. */
export const SPOT_BROAD = 8;
export const SPOT_ROUGH = 11;
export const SPOT_SIZES = 27;
export const SPOT_LENGTH = 30;
export const MOST_MEMBERS = 72;
export const MOST_SPOTS = 512;
/** The members' features lie one feature after the other, and the spots' one spot after the other. */
export const MEMBERS = STRIPE_DATA;
export const SPOTS = MEMBERS + 4 * SPOT_LENGTH * MOST_MEMBERS;
export const COVARIANCES = SPOTS + 4 * SPOT_LENGTH * MOST_SPOTS;

/** The triangle filter takes this many columns of a source at a time, of up to three channels, for a `TILE` of its own. */
export const SPAN = 4096;
export const SPAN_BYTES = 12 * SPAN + 64;
/** A row of the source, and then the sums for two rows of the result. */
export const SOURCE_ROW = STRIPE_DATA;
export const ROW_SUMS = SOURCE_ROW + SPAN_BYTES;
/** For each column of the tile, as int32: its first source, and how many it mixes. Their weights follow one another. */
export const COLUMN_TAPS = ROW_SUMS + 2 * SPAN_BYTES;
export const COLUMN_WEIGHTS = COLUMN_TAPS + 8 * TILE;

/** What the triangle filter mixes of a row of floats. A hole counts as 0. */
export enum Mixed {
  values,
  logs,
  /** 1 for each value that is no hole. */
  presence,
  presenceOfLogs,
}

/** Enlarging along edges keeps these rows of a `TILE` of float32. */
export const PIXEL_ROWS = STRIPE_DATA;
/** Rows that lay a whole page apart would all compete for the same few places in the cache. */
export const PIXEL_ROW_BYTES = 4 * TILE + 64;
export enum PixelRow {
  depth,
  /** How far each pixel lies from its left cell to its right one. */
  across,
  upperGrey,
  lowerGrey,
  first,
  second,
  /** For the upper left, upper right, lower left and lower right cells in turn: their depth, grey, first and second. */
  cells,
}

/** A third block of float32. */
export const THIRD = STRIPE_DATA;

/** For each bucket of ranks: how many values it holds, as int32, and their sum, as float64. */
export const BUCKETS = 16_384;
export const BUCKET_COUNTS = THIRD + 4 * BLOCK;
export const BUCKET_SUMS = BUCKET_COUNTS + 4 * BUCKETS;

/** The numbers of `ErrorClass`. */
export enum PixelClass {
  right,
  under,
  over,
  missing,
  doubtful,
  cannotTell,
}

/** Four blocks of the truth, one and two rows up and down. Then the block itself, with two more pixels at each end. */
export const OTHER_ROWS = STRIPE_DATA;
export const OWN_ROW = OTHER_ROWS + 16 * BLOCK;
/** Half an octave each, from 2⁻³ m on. */
export const DISTANCE_BINS = 22;
/** For each bin, flat and then at an edge: the pixels, their AbsRel, their error and a spare, as float64. */
export const PLACE_SUMS = OWN_ROW + 4 * BLOCK + 16;
export const PLACE_LANES = PLACE_SUMS + 2 * DISTANCE_BINS * 32;

/** For red, green and blue, as int32 with 16 binary places: the weights of a video's three channels, and an offset. */
export const COLOUR_MATRIX = STRIPE_DATA;
/** For the first channel, and for the other two: the bytes that make four pixels' samples into int32. */
export const CHANNEL_PICKS = COLOUR_MATRIX + 48;
/** A `BLOCK` of each channel's samples, as they are stored. */
export const CHANNEL_ROWS = CHANNEL_PICKS + 32;
export const CHANNEL_BYTES = 4 * BLOCK + 16;

/** A `BLOCK` of an overlay: the photo's RGB as float32, a byte for each pixel's class, and then the painted RGB. */
export const OVERLAY_PHOTO = STRIPE_DATA;
export const OVERLAY_CLASSES = OVERLAY_PHOTO + 12 * BLOCK + 16;
export const OVERLAY_RGB = OVERLAY_CLASSES + BLOCK;
/** For each class, six float32: its colour, and its cover as a constant and as factors on the larger chance and on both. */
export const OVERLAY_PAINTS = OVERLAY_RGB + 3 * BLOCK + 16;
