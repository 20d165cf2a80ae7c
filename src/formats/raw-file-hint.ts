/** Where the tool that drew this picture keeps the numbers. */
export function rawFileFor(path: string): string {
  const stem = (path.split("/").at(-1) ?? "").replace(/\.[^.]*$/, "");
  const known: [RegExp, string][] = [
    [/^(.*)_colou?red$/, "Marigold's depth_npy/$1.npy"],
    [/^(.*_disp)$/, "monodepth2's $1.npy"],
    [/^(.*-(dpt|midas)_.*)$/, "MiDaS's $1.pfm"],
  ];
  const [pattern, file] = known.find(([name]) => name.test(stem)) ?? [/^(.*)$/, ""];
  if (file) return `Use the raw file, ${stem.replace(pattern, file)}.`;
  return (
    `Use the model's raw file instead, such as ${stem}.npy, .npz, .pfm, .exr or a 16-bit PNG ` +
    "(Depth Anything V2's metric script writes one with --save-numpy)."
  );
}
