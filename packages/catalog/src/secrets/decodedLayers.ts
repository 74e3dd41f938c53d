/** A text with some levels of escaping undone. */
export interface Layer {
  readonly text: string
  /** The position in the first text of a position in this one. */
  readonly origin: (position: number) => number
}

const maxDepth = 3
const escapes =
  /%[c-f][\da-f](?:%[89ab][\da-f]){1,3}|%[\da-f]{2}|&#x?[\da-f]{1,7};|&[a-z]{2,4};|\\u[\da-f]{4}|\\x[\da-f]{2}|\\[^\da-z]|\\[nrt]/gi
const entities: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'", nbsp: "\u00a0" }
const controls: Record<string, string> = { n: "\n", r: "\r", t: "\t" }

const decode = (code: string): string => {
  if (code[0] === "%") return Buffer.from(code.replaceAll("%", ""), "hex").toString(code.length > 3 ? "utf8" : "latin1")
  if (code[0] === "\\")
    return code.length > 2
      ? String.fromCharCode(Number.parseInt(code.slice(2), 16))
      : (controls[code.charAt(1)] ?? code.charAt(1))
  if (code[1] !== "#") return entities[code.slice(1, -1)] ?? code
  const point = Number(`0${code.slice(2, -1)}`)
  return point <= 0x10ffff ? String.fromCodePoint(point) : code
}

const peel = (outer: Layer): Layer => {
  /** After each escape: its end in the decoded text, and how much shorter the text has become. */
  const [ends, savings] = [[0], [0]]
  let saved = 0
  const text = outer.text.replace(escapes, (code: string, at: number) => {
    const plain = decode(code)
    ends.push(at - saved + plain.length)
    saved += code.length - plain.length
    savings.push(saved)
    return plain
  })
  const origin = (position: number) => {
    let [low, high] = [0, ends.length]
    while (high - low > 1) {
      const middle = (low + high) >> 1
      if ((ends[middle] ?? 0) <= position) low = middle
      else high = middle
    }
    return outer.origin(position + (savings[low] ?? 0))
  }
  return { text, origin }
}

/** The text itself, then what is left after each level of URL, HTML and JSON escaping is undone. */
export function* decodedLayers(text: string): Generator<Layer> {
  let layer: Layer = { text, origin: (position) => position }
  yield layer
  for (let depth = 0; depth < maxDepth && /[%&\\]/.test(layer.text); depth++) {
    const inner = peel(layer)
    if (inner.text.length === layer.text.length) return
    layer = inner
    yield layer
  }
}
