import * as Predicate from "effect/Predicate"
import { type Fields, text } from "../source/loose.ts"

const delimiters: Readonly<Record<string, string>> = {
  ...{ spaceDelimited: " ", pipeDelimited: "|" },
  ...{ ssv: " ", tsv: "\t", pipes: "|" }
}

const partsOf = (value: unknown) =>
  Array.isArray(value)
    ? value.map(text)
    : Predicate.isRecord(value)
      ? Object.entries(value).flat().map(text)
      : [text(value)]

const delimiterOf = ({ style, collectionFormat }: Fields) => delimiters[text(style ?? collectionFormat)] ?? ","

/** A query, cookie or form parameter as its names and values. Version 2.0 does not explode by default; 3 does. */
export const asPairs = (
  name: string,
  value: unknown,
  parameter: Fields,
  isVersion2: boolean
): Array<[string, string]> => {
  const { style = "form", explode = isVersion2 ? parameter.collectionFormat === "multi" : style === "form" } = parameter
  if (Predicate.isRecord(value) && (explode || style === "deepObject"))
    return Object.entries(value).map(([key, it]) => [style === "deepObject" ? `${name}[${key}]` : key, text(it)])
  if (Array.isArray(value) && explode) return value.map((it) => [name, text(it)])
  return [[name, partsOf(value).join(delimiterOf(parameter))]]
}

/** A path or header parameter as one text. */
export const asText = (name: string, value: unknown, parameter: Fields, encode = (it: string) => it): string => {
  const { style, explode } = parameter
  const isKeyed = explode && Predicate.isRecord(value)
  const parts = isKeyed
    ? Object.entries(value).map(([key, it]) => `${encode(key)}=${encode(text(it))}`)
    : partsOf(value).map((it) => encode(it))
  if (style === "label") return `.${parts.join(explode ? "." : ",")}`
  if (style !== "matrix") return parts.join(delimiterOf(parameter))
  return (explode ? parts : [parts.join(",")]).map((it) => (isKeyed ? `;${it}` : `;${name}=${it}`)).join("")
}
