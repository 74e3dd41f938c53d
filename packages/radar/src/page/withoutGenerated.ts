const uuid = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/gi
/** React's `useId`, in the forms that its versions give. */
const reactId = /:[rR][\da-zA-Z]*:|«[rR][\da-zA-Z]*»|_[rR]_[\da-zA-Z]*_/g

/** Whether a run of letters and digits was made by a machine, unlike `oauth2`, `base64url` or `firstName`. */
export const isRandomWord = (word: string): boolean => {
  const switches = word.match(/(?=\d[a-z]|[a-z]\d)/gi)?.length ?? 0
  const humps = word.match(/[a-z][A-Z](?![a-z]{2})/g)?.length ?? 0
  const isHex = /^(?=.*\d)[\da-f]{6,}$/i.test(word) || /^[a-f]{8,}$/.test(word)
  return (
    isHex || (word.length >= 5 && switches + humps >= 3) || (word.length >= 8 && /[b-df-hj-np-tv-xz]{7}/.test(word))
  )
}

/** As `Math.random().toString(36)` ends an id. Unlike `base64url`, it has a digit and too few vowels to be read. */
const isRandomSuffix = (word: string) =>
  /^[a-z\d]{9,}$/.test(word) &&
  /\d[a-z]/.test(word) &&
  (/^\d/.test(word) || 4 * word.replace(/[^aeiou]/g, "").length < word.replace(/\d/g, "").length)

/** `address2` names a field, while `ember482` and `17` count. */
const steadyWord = (word: string) =>
  isRandomWord(word) ? "*" : /^[a-z]{3,}\d$/i.test(word) ? word : word.replace(/\d+/g, "*")

/** An id, name or test id with `*` in place of each part that may be another on the next load. */
export const withoutGenerated = (value: string): string =>
  value
    .replace(uuid, "*")
    .replace(reactId, "*")
    .replace(/(?<=[-_])[a-z\d]+$/i, (word) => (isRandomSuffix(word) ? "*" : word))
    .replace(/[a-z\d]+/gi, steadyWord)
    .replace(/\*([-_:.]?\*)+/g, "*")

/** What some values have in common: their shared first and last words, around a `*`. */
export const commonForm = (values: ReadonlyArray<string>): string => {
  const [first = [], ...others] = values.map((value) => value.split(/(?<=[-_:.[\]/])|(?=[-_:.[\]/])/))
  const shortest = Math.min(first.length, ...others.map((it) => it.length))
  let [head, tail] = [0, 0]
  while (head < shortest && others.every((it) => it[head] === first[head])) head++
  if (head === first.length && others.every((it) => it.length === head)) return first.join("")
  while (head + tail < shortest && others.every((it) => it.at(-1 - tail) === first.at(-1 - tail))) tail++
  return [...first.slice(0, head), "*", ...first.slice(first.length - tail)].join("")
}
