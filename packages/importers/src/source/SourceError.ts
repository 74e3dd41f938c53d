/** Why a whole file cannot be imported. The message goes after the file's name, and quotes none of its content. */
export class SourceError extends Error {
  readonly line: number

  constructor(message: string, line = 1) {
    super(message)
    this.line = line
  }
}

export const maxDepth = 200

export const tooDeep = (line?: number) => new SourceError(`It is nested more than ${maxDepth} levels deep`, line)
export const notUtf8 = () => new SourceError("It is not UTF-8 text. Save it as UTF-8")
export const cutShort = (line: number) =>
  new SourceError("It ends before its JSON is complete, so it may be truncated. Export it again", line)
