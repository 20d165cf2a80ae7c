// The colour maps that depth demos paint with, as 256 RGB entries each.

/** Each map's two ends, in the words of the switch that says which is near. */
export const COLOUR_ENDS = {
  grey: ["black", "white"],
  inferno: ["black", "yellow"],
  magma: ["black", "yellow"],
  plasma: ["blue", "yellow"],
  viridis: ["purple", "yellow"],
  turbo: ["blue", "red"],
  jet: ["blue", "red"],
  Spectral: ["red", "blue"],
} as const;

export type ColourMapName = keyof typeof COLOUR_ENDS;

export interface ColourTable {
  readonly name: ColourMapName;
  readonly rgb: Uint8Array;
}

/** Anton Mikhailov's table (Google, Apache 2.0). d3 has only a polynomial near it, which would misread the levels. */
const TURBO = [
  "30123b32154333184a341b51351e5836215f37246638276d392a733a2d793b2f803c32863d358b3e38913f3b973f3e9c",
  "4040a24143a74146ac4249b1424bb5434eba4451bf4454c34456c74559cb455ccf455ed34661d64664da4666dd4669e0",
  "466be3476ee64771e94773eb4776ee4778f0477bf2467df44680f64682f84685fa4687fb458afc458cfd448ffe4391fe",
  "4294ff4196ff4099ff3e9bfe3d9efe3ba0fd3aa3fc38a5fb37a8fa35abf833adf731aff52fb2f42eb4f22cb7f02ab9ee",
  "28bceb27bee925c0e723c3e422c5e220c7df1fc9dd1ecbda1ccdd81bd0d51ad2d21ad4d019d5cd18d7ca18d9c818dbc5",
  "18ddc218dec018e0bd19e2bb19e3b91ae4b61ce6b41de7b21fe9af20eaac22ebaa25eca727eea42aefa12cf09e2ff19b",
  "32f29835f39438f4913cf58e3ff68a43f78746f8844af8804ef97d52fa7a55fa7659fb735dfc6f61fc6c65fd6969fd66",
  "6dfe6271fe5f75fe5c79fe597dff5680ff5384ff5188ff4e8bff4b8fff4992ff4796fe4499fe429cfe409ffd3fa1fd3d",
  "a4fc3ca7fc3aa9fb39acfb38affa37b1f936b4f836b7f735b9f635bcf534bef434c1f334c3f134c6f034c8ef34cbed34",
  "cdec34d0ea34d2e935d4e735d7e535d9e436dbe236dde037dfdf37e1dd37e3db38e5d938e7d739e9d539ebd339ecd13a",
  "eecf3aefcd3af1cb3af2c93af4c73af5c53af6c33af7c13af8be39f9bc39faba39fbb838fbb637fcb336fcb136fdae35",
  "fdac34fea933fea732fea431fea130fe9e2ffe9b2dfe992cfe962bfe932afe9029fd8d27fd8a26fc8725fc8423fb8122",
  "fb7e21fa7b1ff9781ef9751df8721cf76f1af66c19f56918f46617f36315f26014f15d13f05b12ef5811ed5510ec530f",
  "eb500eea4e0de84b0ce7490ce5470be4450ae2430ae14109df3f08dd3d08dc3b07da3907d83706d63506d43305d23105",
  "d02f05ce2d04cc2b04ca2a04c82803c52603c32503c12302be2102bc2002b91e02b71d02b41b01b21a01af1801ac1701",
  "a91601a71401a41301a112019e10019b0f01980e01950d01920b018e0a018b09028808028507028106027e05027a0403",
].join("");

/** matplotlib's jet: red, green and blue, each as the points (position, value) that straight lines join. */
// biome-ignore format: a table
const JET = [
  [[0, 0], [0.35, 0], [0.66, 1], [0.89, 1], [1, 0.5]],
  [[0, 0], [0.125, 0], [0.375, 1], [0.64, 1], [0.91, 0], [1, 0]],
  [[0, 0.5], [0.11, 1], [0.34, 1], [0.65, 0], [1, 0]],
];

const fromHex = (text: string, byte: number) => Number.parseInt(text.slice(2 * byte, 2 * byte + 2), 16);

function between(points: readonly number[][], position: number): number {
  let next = 1;
  while (points[next][0] < position) next++;
  const from = points[next - 1];
  const to = points[next];
  return from[1] + ((to[1] - from[1]) * (position - from[0])) / (to[0] - from[0]);
}

function table(name: ColourMapName, at: (position: number, channel: number) => number, truncates = false): ColourTable {
  const rgb = new Uint8Array(3 * 256);
  for (let i = 0; i < rgb.length; i++) rgb[i] = at(Math.floor(i / 3) / 255, i % 3) + (truncates ? 1e-9 : 0.5);
  return { name, rgb };
}

let tables: Promise<ColourTable[]> | undefined;

export function colourTables(): Promise<ColourTable[]> {
  tables ??= import("d3-scale-chromatic").then(
    ({ interpolateInferno, interpolateMagma, interpolatePlasma, interpolateViridis, schemeSpectral }) => {
      const fromCss = (name: ColourMapName, css: (position: number) => string) =>
        table(name, (t, channel) => fromHex(css(t).slice(1), channel));
      // matplotlib joins Spectral's colours by straight lines, and d3 by a spline. It truncates to bytes.
      const spectral = [0, 1, 2].map((channel) =>
        schemeSpectral[11].map((css, i) => [i / 10, fromHex(css.slice(1), channel)]),
      );
      return [
        table("grey", (t) => 255 * t),
        fromCss("inferno", interpolateInferno),
        fromCss("magma", interpolateMagma),
        fromCss("plasma", interpolatePlasma),
        fromCss("viridis", interpolateViridis),
        table("turbo", (t, channel) => fromHex(TURBO, 3 * Math.round(255 * t) + channel)),
        table("jet", (t, channel) => 255 * between(JET[channel], t), true),
        // OpenCV's jet is MATLAB's, which differs a little from matplotlib's.
        table("jet", (t, channel) => 255 * Math.min(Math.max(1.5 - Math.abs(4 * t - (3 - channel)), 0), 1)),
        table("Spectral", (t, channel) => between(spectral[channel], t), true),
      ];
    },
  );
  return tables;
}
