// Counts the pairs of small numbers in two maps of classes.

/** How often each pair occurs, at `kinds` · first + second. Classes come in patches, so it skips along them by words. */
export function countPairs(first: Uint8Array, second: Uint8Array, kinds: number): Float64Array {
  const table = new Float64Array(kinds * kinds);
  const words = (first.byteOffset | second.byteOffset) % 4 === 0 ? first.length >> 2 : 0;
  const [a, b] = [first, second].map(({ buffer, byteOffset }) => new Int32Array(buffer, words && byteOffset, words));
  for (let word = 0; word < words; ) {
    const end = endOfRun(a, b, word);
    for (let i = 4 * word; i < 4 * word + 4; i++) table[first[i] * kinds + second[i]] += end - word;
    word = end;
  }
  for (let i = 4 * words; i < first.length; i++) table[first[i] * kinds + second[i]]++;
  return table;
}

function endOfRun(a: Int32Array, b: Int32Array, start: number): number {
  let end = start + 1;
  while (end < a.length && a[end] === a[start] && b[end] === b[start]) end++;
  return end;
}
