// Cuts a photo into the encoder's patches.

export function cutChannel(from: i32, to: i32, rows: i32, columns: i32, patch: i32, gain: f32, offset: f32): void {
  const line = 12 * columns * patch;
  for (let token = 0; token < rows * columns; token++) {
    let out = to + 12 * token * patch * patch;
    let start = from + patch * ((token / columns) * line + 12 * (token % columns));
    for (let y = 0; y < patch; y++, start += line) {
      for (let at = start; at < start + 12 * patch; at += 12, out += 4) store<f32>(out, load<f32>(at) * gain - offset);
    }
  }
}
