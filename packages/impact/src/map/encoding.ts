// The text forms inside a FootprintMap, which describes them.

/** `positions` must rise. */
export const encodeSet = (positions: ReadonlyArray<number>): string => {
  const runs: Array<{ skip: number; take: number }> = []
  let next = 0
  for (const position of positions) {
    const last = runs.at(-1)
    if (last && position === next) last.take++
    else runs.push({ skip: position - next, take: 1 })
    next = position + 1
  }
  return runs.map(({ skip, take }) => skip.toString(36) + (take > 1 ? `+${take.toString(36)}` : "")).join()
}

export const decodeSet = (text: string, rowCount: number): Array<number> => {
  const positions: Array<number> = []
  let next = 0
  for (const run of text.split(",")) {
    const plus = run.indexOf("+")
    next += Number.parseInt(run, 36)
    const end = Math.min(next + (plus < 0 ? 1 : Number.parseInt(run.slice(plus), 36)), rowCount)
    while (next < end) positions.push(next++)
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
