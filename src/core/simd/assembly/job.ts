// A loop with many arguments reads them from a list of int32.

export function told(job: i32, field: i32): i32 {
  return load<i32>(job + 4 * field);
}

/** A float32 of the array whose address is told. */
export function entry(job: i32, field: i32, index: i32): f32 {
  return load<f32>(told(job, field) + 4 * index);
}
