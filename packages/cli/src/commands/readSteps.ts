/** More than a step file may hold, so that the reader refuses it, and an endless pipe fills no memory. */
const mostReadBytes = 8 * 2 ** 20

const readStdin = async () => {
  const chunks: Array<Buffer> = []
  let size = 0
  for await (const chunk of process.stdin) {
    chunks.push(chunk)
    size += chunk.length
    if (size > mostReadBytes) break
  }
  return { name: "stdin", content: Buffer.concat(chunks) }
}

/** What `--steps` names: a file, or with `-` what is piped in. */
export const readSteps = async (flag: string | undefined) =>
  flag === "-" ? readStdin() : flag === undefined ? undefined : { file: flag }
