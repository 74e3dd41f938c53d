// The text forms inside a FootprintMap, which describes them.

const numerals: Array<string> = []
const numeral = (value: number): string => (numerals[value] ??= value.toString(36))

/** `positions` must rise. */
export const encodeSet = (positions: ArrayLike<number>): string => {
  const runs: Array<string> = []
  for (let at = 0, next = 0; at < positions.length; ) {
    const start = positions[at] ?? 0
    let take = 1
    while (positions[at + take] === start + take) take++
    runs.push(take > 1 ? `${numeral(start - next)}+${numeral(take)}` : numeral(start - next))
    next = start + take
    at += take
  }
  return runs.join()
}

const [comma, plus, zero, letterA] = [44, 43, 48, 97]

/** A large map holds millions of runs, so this reads digits in place. */
export const decodeSet = (text: string, rowCount: number): Array<number> => {
  const positions: Array<number> = []
  let [next, value, isLength] = [0, 0, false]
  for (let at = 0; text && at <= text.length; at++) {
    const code = at < text.length ? text.charCodeAt(at) : comma
    if (code === comma || code === plus) {
      if (!isLength) next += value
      if (code === comma)
        for (const end = Math.min(next + (isLength ? value : 1), rowCount); next < end; ) positions.push(next++)
      isLength = code === plus
      value = 0
    } else value = value * 36 + (code < letterA ? code - zero : code - letterA + 10)
  }
  return positions
}

export const encodeEntry = (members: Iterable<readonly [name: string, set: number]>): string =>
  Array.from(members, ([name, set]) => `${set.toString(36)} ${JSON.stringify(name).slice(1, -1)}`).join("\n")

export const decodeEntry = (entry: string): Array<[name: string, set: number]> =>
  entry.split("\n").map((line) => {
    const space = line.indexOf(" ")
    const name = line.slice(space + 1)
    return [name.includes("\\") ? JSON.parse(`"${name}"`) : name, Number.parseInt(line.slice(0, space), 36)]
  })
