// Finds the cells of a map that may lie on an edge.

function slopesAt(at: i32, step: i32): v128 {
  return f32x4.abs(f32x4.sub(v128.load(at + step), v128.load(at)));
}

export function listSteepest(map: i32, list: i32, width: i32, height: i32, across: i32, reach: i32, least: f32): i32 {
  const step = 4 * across;
  let end = list;
  for (let y = reach; y < height - reach - 1; y++) {
    for (let cell = y * width + reach, last = (y + 1) * width - reach - 1; cell < last; cell += 4) {
      const at = map + 4 * cell;
      const slopes = slopesAt(at, step);
      let found = i32x4.bitmask(f32x4.ge(slopes, f32x4.splat(least))) & ((1 << min(last - cell, 4)) - 1);
      for (let away = step; found !== 0 && away <= reach * step; away += step) {
        found &= i32x4.bitmask(
          v128.and(f32x4.ge(slopes, slopesAt(at - away, step)), f32x4.ge(slopes, slopesAt(at + away, step))),
        );
      }
      for (; found !== 0; found &= found - 1, end += 4) store<i32>(end, cell + ctz(found));
    }
  }
  return (end - list) >> 2;
}
