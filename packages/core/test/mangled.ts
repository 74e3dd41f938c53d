import { FastCheck as fc } from "effect"

const marks = [
  ..."\"'`\\/{}[]()<>:,;#&*!|%@$=-?. \t\n\r\0é😀\ud800\uFEFF",
  "{{",
  "}}",
  "/*",
  "<<: ",
  "null",
  "__proto__"
]

/** A sample with a few parts cut, doubled or replaced by punctuation, which gets further into a parser than noise. */
export const mangledText = (sample: string) =>
  fc
    .array(fc.tuple(fc.noBias(fc.nat(sample.length)), fc.nat(6), fc.option(fc.constantFrom("", ...marks))), {
      minLength: 1,
      maxLength: 4
    })
    .map((edits) =>
      edits.reduce(
        (text, [at, cut, put]) => text.slice(0, at) + (put ?? text.slice(at, at + 20).repeat(2)) + text.slice(at + cut),
        sample
      )
    )

const oddValues = [
  undefined,
  null,
  true,
  -1,
  1e21,
  "",
  "{{",
  "%",
  "constructor",
  "\ud800",
  [],
  [null],
  [[]],
  {},
  { a: null }
]

const pathsIn = (value, path = []) => [
  path,
  ...Object.entries(typeof value === "object" ? (value ?? {}) : {}).flatMap(([key, it]) => pathsIn(it, [...path, key]))
]

const replaced = (value, [key, ...rest], put) => {
  if (key === undefined) return put
  if (typeof value !== "object" || value === null) return value
  return Object.assign(Array.isArray(value) ? [...value] : { ...value }, { [key]: replaced(value[key], rest, put) })
}

/** Valid JSON in which a few of a sample's values are missing or of another kind. */
export const mangledJson = (sample: object) =>
  fc
    .array(fc.tuple(fc.noBias(fc.constantFrom(...pathsIn(sample).slice(1))), fc.constantFrom(...oddValues)), {
      minLength: 1,
      maxLength: 4
    })
    .map((edits) => JSON.stringify(edits.reduce((value, [path, put]) => replaced(value, path, put), sample)))

/** `FUZZ_RUNS=10000` searches further. */
export const fuzzing = (numRuns: number) => ({ seed: 7, numRuns: Number(process.env.FUZZ_RUNS) || numRuns })
