/** A set of footprints, one bit each. Union, intersection and difference are `|`, `&` and `& ~`. */
export type Rows = bigint

export const rowsOf = (positions: ReadonlyArray<number>): Rows => {
  if (positions.length === 0) return 0n
  const bytes = Buffer.alloc((positions.reduce((a, b) => Math.max(a, b)) >> 3) + 1)
  for (const position of positions) bytes[position >> 3] = (bytes[position >> 3] ?? 0) | (1 << (position & 7))
  return BigInt(`0x${bytes.reverse().toString("hex")}`)
}

export const positionsIn = (rows: Rows): Array<number> => {
  const digits = rows.toString(2)
  const positions: Array<number> = []
  for (let at = digits.indexOf("1"); at >= 0; at = digits.indexOf("1", at + 1)) positions.push(digits.length - 1 - at)
  return positions.reverse()
}

export const union = (sets: Iterable<Rows>): Rows => {
  let all = 0n
  for (const rows of sets) all |= rows
  return all
}
