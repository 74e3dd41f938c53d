import { StringDecoder } from "node:string_decoder"
import { stripVTControlCharacters } from "node:util"

const secretName = /TOKEN|SECRET|PASSW(OR)?D|PASSPHRASE|CREDENTIAL|APIKEY|(^|_)(KEY|PASS|AUTH|DSN)(_|$)/i
/** Names that point at a secret, or at where to use it, without holding it. */
const pointerName = /_(SOCK|FILE|PATH|DIR|URL|URI|HOST|DOMAIN)$/i
const minGuessedLength = 8
export const placeholder = "***"

export const isSecretName = (name: string): boolean => secretName.test(name) && !pointerName.test(name)

/** Inside a longer base64 text, such as `user:password`, a value has one of three forms, less its two ends. */
const base64Forms = (value: string) =>
  [0, 1, 2].flatMap((shift) => {
    const bytes = Buffer.concat([Buffer.alloc(shift), Buffer.from(value)])
    const inner = (encoding: BufferEncoding) =>
      bytes.toString(encoding).slice(Math.ceil((shift * 4) / 3), Math.floor((bytes.length * 4) / 3))
    return [inner("base64"), inner("base64url")].filter((form) => form.length >= 6)
  })

const formsOf = (value: string) => [
  value,
  encodeURIComponent(value),
  encodeURI(value),
  // Playwright names a test's folder after its title.
  value.replace(/[^\p{L}\d]+/gu, "-"),
  new URLSearchParams({ v: value }).toString().slice(2),
  JSON.stringify(value).slice(1, -1),
  Buffer.from(value).toString("base64"),
  ...base64Forms(value),
  // Reporters indent each line of a message.
  ...value.split(/\r?\n/).filter((line) => line.length >= minGuessedLength)
]

// biome-ignore lint/suspicious/noControlCharactersInRegex: terminal escapes start with ESC
const unfinishedEscape = /\x1b(\[[\d;]*)?$/

/** The values that must appear in no output. */
export class Secrets {
  private readonly forms: ReadonlyArray<string>
  private readonly pattern: RegExp | undefined

  /** Takes the variables that `names` lists, those whose names say that they are secret, and passwords in URLs. */
  constructor(envs: ReadonlyArray<NodeJS.ProcessEnv>, names: ReadonlyArray<string> = []) {
    const values = envs
      .flatMap((env) => Object.entries(env))
      .flatMap(([name, value = ""]) => {
        if (names.includes(name)) return value
        const guess = isSecretName(name) ? value : (URL.parse(value)?.password ?? "")
        return guess.length >= minGuessedLength ? guess : []
      })
    this.forms = [...new Set(values.filter(Boolean).flatMap(formsOf))].sort((a, b) => b.length - a.length)
    const escaped = this.forms.map((form) => form.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"))
    this.pattern = escaped.length > 0 ? new RegExp(escaped.join("|"), "g") : undefined
  }

  isIn(text: string): boolean {
    return this.pattern !== undefined && text.search(this.pattern) >= 0
  }

  mask(text: string): string {
    if (!this.pattern) return text
    const masked = text.replace(this.pattern, placeholder)
    // A diff colours the part of a value that differs, which splits the value.
    const plain = stripVTControlCharacters(masked)
    return this.isIn(plain) ? plain.replace(this.pattern, placeholder) : masked
  }

  /** Whether more text could turn the end of `text` into a secret. */
  private isOpen(text: string): boolean {
    if (this.pattern && unfinishedEscape.test(text)) return true
    const plain = stripVTControlCharacters(text)
    return this.forms.some((form) => {
      const first = form.charAt(0)
      for (let at = plain.indexOf(first, plain.length - form.length + 1); at >= 0; at = plain.indexOf(first, at + 1))
        if (form.startsWith(plain.slice(at))) return true
      return false
    })
  }

  /** Masks a stream. A chunk that ends in what may be the start of a secret waits for the next. */
  maskStream(onText: (text: string) => void): { write: (chunk: Buffer) => void; end: () => void } {
    const decoder = new StringDecoder()
    let held = ""
    const release = () => {
      if (held) onText(this.mask(held))
      held = ""
    }
    return {
      write: (chunk) => {
        held += decoder.write(chunk)
        if (!this.isOpen(held)) release()
      },
      end: release
    }
  }
}
