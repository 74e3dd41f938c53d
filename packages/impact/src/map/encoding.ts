// The text forms inside a FootprintMap, which describes them.

/** `positions` must rise. */
export const encodeSet = (positions: ReadonlyArray<number>): string => {
  const runs: Array<number> = []
  let next = 0
  for (const position of positions) {
    if (runs.length > 0 && position === next) runs.push((runs.pop() ?? 0) + 1)
    else runs.push(position - next, 1)
    next = position + 1
  }
  return runs.map((run) => run.toString(36)).join()
}

export const decodeSet = (text: string, rowCount: number): Array<number> => {
  const positions: Array<number> = []
  let next = 0
  for (const [index, run] of text.split(",").entries()) {
    const end = Math.min(next + Number.parseInt(run, 36), rowCount)
    if (index % 2 === 1) while (next < end) positions.push(next++)
    next = end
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
