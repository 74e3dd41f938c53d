/** A call such as `test.skip("title"`, with a title that is written out. */
const declaration = /\b(?:test|it)\w*(?:\.(?:only|skip|fixme|fail))?\s*\(\s*(["'`])((?:(?!\1)[^\\\n]|\\.)*)\1/g

/**
 * The line of each of a spec's tests. For an ES module, old versions of Playwright give its line in the compiled code,
 * so tests whose title is written out once for each of them are placed by it.
 */
export const declaredLines = (text: string, listed: ReadonlyArray<{ title: string; line: number }>): Array<number> => {
  const titles = new Map(listed.map(({ title }) => [title, { given: new Set<number>(), written: [] as number[] }]))
  for (const { title, line } of listed) titles.get(title)?.given.add(line)
  let [line, offset] = [1, 0]
  for (const { index, 2: title = "" } of text.matchAll(declaration)) {
    line += text.slice(offset, index).split("\n").length - 1
    offset = index
    titles.get(title.replace(/\\(.)/g, "$1"))?.written.push(line)
  }
  return listed.map(({ title, line }) => {
    const { given = [], written = [] } = titles.get(title) ?? {}
    const lines = [...given].sort((a, b) => a - b)
    return (lines.length === written.length && written[lines.indexOf(line)]) || line
  })
}
