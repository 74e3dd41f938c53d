import { styleText } from "node:util"

type Style = "bold" | "dim" | "red" | "green" | "yellow"

const painter = (stream: NodeJS.WriteStream) => (style: Style, text: string) =>
  stream.isTTY && !process.env.NO_COLOR ? styleText(style, text, { validateStream: false }) : text

export const paint = painter(process.stdout)
export const paintStderr = painter(process.stderr)

/** Titles and paths are the user's text: on one line, and with no power over the terminal. */
export const plain = (text: string) => text.replace(/\p{Cc}+/gu, " ")

export const print = (lines: ReadonlyArray<string>) => lines.length > 0 && process.stdout.write(`${lines.join("\n")}\n`)
export const printJson = (document: unknown) => print([JSON.stringify(document, null, 2)])
export const progress = (message: string) => void process.stderr.write(`${paintStderr("dim", message)}\n`)
export const warn = (message: string) => void process.stderr.write(`${paintStderr("yellow", "Warning:")} ${message}\n`)
