import { createInterface } from "node:readline"
import * as Effect from "effect/Effect"

/** The end of input is no answer. */
export const ask = (question: string) =>
  Effect.async<string>((resume) => {
    const terminal = createInterface({ input: process.stdin, output: process.stderr, terminal: false })
    let answer = ""
    terminal.once("close", () => resume(Effect.succeed(answer)))
    terminal.question(question, (line) => {
      answer = line.trim().toLowerCase()
      terminal.close()
    })
    return Effect.sync(() => terminal.close())
  })
