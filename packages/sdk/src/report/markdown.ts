import { oneLine, printable } from "./printable.ts"

const fenceFor = (text: string, least: number) =>
  "`".repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least))

/**
 * Users' text as Markdown that shows it and does nothing else. Hosts find mentions, references, emoji and links after
 * they have undone the escapes, so a zero-width space breaks those up.
 */
export const prose = (text: string, most = 300): string =>
  oneLine(text, most)
    .replace(/[@#!]|:(?=\S)|www(?=\.)|GH-/gi, "$&\u200B")
    .replace(/[\\`*_{}[\]()<>#+!|~&$=]|^-|(?<=^\d+)\./g, "\\$&")

export const code = (text: string, most = 200): string => {
  const line = oneLine(text, most).replace(/#(?=#\[)/g, "$&\u200B") || " "
  const fence = fenceFor(line, 1)
  const gap = line.includes("`") ? " " : ""
  return `${fence}${gap}${line}${gap}${fence}`
}

/** Nothing in it can be a workflow command, where the Markdown is printed into a log. */
export const codeBlock = (text: string, most: number): string => {
  const body = printable(text, most).trim()
  const fence = fenceFor(body, 3)
  return [`${fence}text`, body.replace(/:(?=:)|#(?=#\[)/g, "$&\u200B"), fence].join("\n")
}

/** `label` is Markdown already. Without an HTTP URL there is no link. */
export const link = (label: string, url: string | undefined): string => {
  const parsed = URL.parse(url ?? "")
  if (!parsed?.protocol.startsWith("http")) return label
  return `[${label}](${parsed.href.replace(/[()\\]/g, (it) => `%${it.charCodeAt(0).toString(16)}`)})`
}

export const folded = (summary: string, lines: ReadonlyArray<string>): string =>
  `<details><summary>${summary}</summary>\n\n${lines.join("\n")}\n\n</details>`
