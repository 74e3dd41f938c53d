import { randomInt, randomUUID } from "node:crypto"
import type { generatedForms, timeForms } from "@vera/core/steps"

const letters = "abcdefghijklmnopqrstuvwxyz"
const pick = (from: string) => from.charAt(randomInt(from.length))

/** Twelve letters and digits, led by a letter so that it serves as a name anywhere. */
const word = () => pick(letters) + Array.from({ length: 11 }, () => pick(`${letters}0123456789`)).join("")

const random: Record<(typeof generatedForms)[number], () => unknown> = {
  "": word,
  email: () => `${word()}@example.com`,
  uuid: randomUUID,
  number: () => randomInt(100_000_000, 1_000_000_000),
  int: () => randomInt(1001)
}

const time: Record<(typeof timeForms)[number], () => unknown> = {
  "": () => new Date().toISOString(),
  ms: Date.now,
  seconds: () => Math.floor(Date.now() / 1000),
  date: () => new Date().toISOString().slice(0, 10)
}

const generators = new Map(
  Object.entries({ unique: random, fresh: random, now: time }).flatMap(([name, forms]) =>
    Object.entries(forms).map(([form, generate]) => [form ? `${name}.${form}` : name, generate] as const)
  )
)

/** The built-in placeholders of one attempt. It answers undefined for any other name. */
export const makeGenerated = (): ((name: string) => unknown) => {
  const unique = new Map<string, unknown>()
  return (name) => {
    const value = unique.get(name) ?? generators.get(name)?.()
    if (name.startsWith("unique")) unique.set(name, value)
    return value
  }
}
