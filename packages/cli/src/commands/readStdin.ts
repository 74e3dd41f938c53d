import { text } from "node:stream/consumers"

/** A value that should not stand in the command line, without the line end that a file or `echo` adds. */
export const readStdin = async (): Promise<string> => (await text(process.stdin)).replace(/\r?\n$/, "")
