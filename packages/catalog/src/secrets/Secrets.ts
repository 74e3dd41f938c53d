import { StringDecoder } from "node:string_decoder"
import { stripVTControlCharacters } from "node:util"
import { constantCase, isSecretVariable } from "@vera/core/plain"
import { credentialsIn } from "./credentialsIn.ts"
import { decodedLayers } from "./decodedLayers.ts"
import { FormIndex, type Range } from "./FormIndex.ts"

const minGuessedLength = 8
/** What a local database is set up with. A mask on so common a word would only give it away. */
const stockPassword = /^(password|postgres)$/i
const isTelling = (value: string) => value.length >= minGuessedLength && !stockPassword.test(value)
/** In characters of all forms: several hundred session cookies. */
const rememberedSize = 250_000
export const placeholder = "***"

// biome-ignore lint/suspicious/noControlCharactersInRegex: terminal escapes start with ESC
const unfinishedEscape = /\x1b(\[[\d;]*)?$/

/** The values that must appear in no output. */
export class Secrets {
  private readonly own = new FormIndex()
  /** The latest values that scopes learned. */
  private recent = new FormIndex(rememberedSize)
  private parent: Secrets | undefined

  /** Takes the variables that `names` lists, those whose names say that they are secret, and passwords in URLs. */
  constructor(envs: ReadonlyArray<NodeJS.ProcessEnv>, names: ReadonlyArray<string> = []) {
    // A slip of case or a stray space in the list must not leave the variable unmasked.
    const unset = names.filter((name) => name && envs.every((env) => !Object.hasOwn(env, name))).map(constantCase)
    for (const [name, value = ""] of envs.flatMap((env) => Object.entries(env)))
      if (names.includes(name) || (unset.length > 0 && unset.includes(constantCase(name) || name))) this.add(value)
      else this.guess(name, value)
  }

  /** Adds a variable whose name says that it is secret, or else the credentials in a URL or a connection string. */
  guess(name: string, value: string): void {
    for (const secret of isSecretVariable(name) ? [value] : credentialsIn(value))
      if (isTelling(secret)) this.add(secret)
  }

  /** Masks a value, and the credentials in it, for as long as this object lives. */
  add(value: string): void {
    if (!value.trim()) return
    for (const secret of [value, ...credentialsIn(value).filter(isTelling)]) {
      const forms = this.own.add(secret)
      // Any other value would mask ordinary words in the tests that never met it.
      if (this.parent && isTelling(secret)) this.recent.add(secret, forms)
    }
  }

  /**
   * The secrets of one test: these, and whatever it adds. Once the scope is dropped, only the latest of its values
   * stay masked here and in other scopes, so a long run neither grows nor slows.
   */
  scope(): Secrets {
    const scope = new Secrets([])
    scope.parent = this
    scope.recent = this.recent
    return scope
  }

  /** As `scope`, for guesses: what it adds is masked nowhere else. */
  apart(): Secrets {
    const apart = this.scope()
    apart.recent = new FormIndex(rememberedSize)
    return apart
  }

  private get indexes(): ReadonlyArray<FormIndex> {
    return [...(this.parent?.indexes ?? [this.recent]), this.own].filter((index) => !index.isEmpty)
  }

  /** Where secrets stand in a text, in order and without overlaps. */
  find(text: string): ReadonlyArray<Range> {
    const { indexes } = this
    if (indexes.length === 0) return []
    const found: Array<Range> = []
    for (const layer of decodedLayers(text))
      for (const index of indexes)
        for (const [start, end] of index.find(layer.text)) found.push([layer.origin(start), layer.origin(end)])
    const merged: Array<[number, number]> = []
    for (const [start, end] of found.sort((a, b) => a[0] - b[0])) {
      const last = merged.at(-1)
      if (last && start < last[1]) last[1] = Math.max(last[1], end)
      else merged.push([start, end])
    }
    return merged
  }

  isIn(text: string): boolean {
    return this.find(text).length > 0
  }

  private cover(text: string): string {
    let [masked, at] = ["", 0]
    for (const [start, end] of this.find(text)) {
      masked += text.slice(at, start) + placeholder
      at = end
    }
    return masked + text.slice(at)
  }

  mask(text: string): string {
    const masked = this.cover(text)
    if (!masked.includes("\x1b")) return masked
    // A diff colours the part of a value that differs, which splits the value.
    const plain = stripVTControlCharacters(masked)
    return this.isIn(plain) ? this.cover(plain) : masked
  }

  /** Whether more text could turn the end of `text` into a secret. */
  isOpen(text: string): boolean {
    const forms = this.indexes.flatMap((index) => index.forms)
    if (forms.length > 0 && unfinishedEscape.test(text)) return true
    const plain = stripVTControlCharacters(text)
    return forms.some((form) => {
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
