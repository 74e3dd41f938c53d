import { distance } from "fastest-levenshtein"
import type { Traits } from "./Traits.ts"

type WordSet = "textWords" | "idParts" | "hrefParts" | "classes" | "classParts" | "nearby"

const ratio = (a: number, b: number) => (a === b ? 1 : Math.min(a, b) / Math.max(a, b))
const near = (a: number, b: number, scale: number) => Math.exp(-Math.abs(a - b) / scale)
const driftOf = (a: number, b: number) => 1 - ratio(Math.max(a, 0) + 150, Math.max(b, 0) + 150)
const spelling = (a: string, b: string) => (a && b ? 1 - distance(a, b) / Math.max(a.length, b.length) : 0)

/** How many steps two paths share at their ends. */
const sharedEnd = (a: ReadonlyArray<string>, b: ReadonlyArray<string>) => {
  let count = 0
  while (count < a.length && a.at(-1 - count) === b.at(-1 - count)) count++
  return count
}

const sharedStart = (a: ReadonlyArray<string>, b: ReadonlyArray<string>) => {
  let count = 0
  while (count < a.length && a[count] === b[count]) count++
  return count
}

/** Compares sets of words, where a word that is common on the page counts for little. */
const wordComparer = (page: ReadonlyArray<Traits>, old: Traits, key: WordSet) => {
  const counts = new Map<string, number>()
  for (const element of page) for (const word of element[key]) counts.set(word, (counts.get(word) ?? 0) + 1)
  const weigh = (word: string) => Math.log(1 + page.length / (3 + (counts.get(word) ?? 0)))
  const before = [...old[key]].reduce((sum, word) => sum + weigh(word), 0)
  return (now: Traits) => {
    let [shared, after] = [0, 0]
    for (const word of now[key]) {
      after += weigh(word)
      if (old[key].has(word)) shared += weigh(word)
    }
    return { overlap: shared && (2 * shared) / (before + after), inclusion: shared && shared / Math.min(before, after) }
  }
}

/** Measures, each from 0 to 1, the ways in which an element of today's page is like or unlike an old one. */
export const signalReader = (page: ReadonlyArray<Traits>, old: Traits) => {
  const comparer = (key: WordSet) => wordComparer(page, old, key)
  const text = comparer("textWords")
  const id = comparer("idParts")
  const href = comparer("hrefParts")
  const classes = comparer("classes")
  const classParts = comparer("classParts")
  const nearby = comparer("nearby")
  const sameClasses = (now: Traits) => (old.classes.size + now.classes.size === 0 ? 0.5 : classes(now).overlap)
  const most = (measure: (now: Traits) => number) => page.reduce((best, now) => Math.max(best, measure(now)), 0)
  const a = old.box
  const closeness = ({ box: b }: Traits) =>
    a && b ? Math.exp(-(((a.x - b.x) / 300) ** 2) - ((a.y - b.y) / (400 + Math.abs(a.y) / 2)) ** 2) : 1
  // Where an element's peers are still in place, one like it that stands far from them is another copy.
  const peersInPlace = most((now) =>
    a && now.box && old.tag === now.tag
      ? sameClasses(now) * closeness(now) * near(a.x, now.box.x, 50) * ratio(a.height, now.box.height)
      : 0
  )
  const deepestStart = most((now) => sharedStart(old.steps, now.steps))
  const keptClasses = most((now) => classes(now).overlap)
  const bottom = most((now) => now.box?.y ?? 0)
  return (now: Traits) => {
    const isSame = (key: "text" | "name" | "href" | "idXpath") => +(old[key] !== "" && old[key] === now[key])
    const b = now.box
    const words = text(now)
    const around = nearby(now)
    const drift = a && b ? driftOf(a.y, b.y) : 0.3
    return {
      sameTag: +(old.tag === now.tag),
      sameKind: +(old.kind === now.kind),
      sameText: isSame("text"),
      sharedWords: words.overlap,
      includedWords: words.inclusion,
      spelling: spelling(old.text, now.text),
      otherText: old.text && now.text ? 1 - words.inclusion : 0,
      // When an element goes, the one beside it slides into its place.
      otherNeighbour:
        [...now.textWords].filter((word) => old.nearby.has(word) && !old.textWords.has(word)).length /
        (now.textWords.size || 1),
      noText: +(!old.text && !now.text),
      sameId: +old.ids.some((it) => now.ids.includes(it)),
      likeId: id(now).overlap,
      sameName: isSame("name"),
      sameField: old.kind === "field" ? isSame("name") : 0,
      otherName: +(old.name !== "" && old.name !== now.name),
      sameHref: isSame("href"),
      likeHref: href(now).overlap,
      otherHref: old.href && now.href ? 1 - href(now).overlap : 0,
      noHref: +(!old.href && !now.href),
      likeClasses: classParts(now).overlap,
      // Where nothing has the old classes, the page was restyled, and a difference says less.
      newLook: old.classes.size > 0 ? 1 - keptClasses : 0.5,
      otherLook: keptClasses - classes(now).overlap,
      sameNearby: around.overlap,
      includedNearby: around.inclusion,
      sameIdXpath: isSame("idXpath"),
      samePathEnd: Math.min(sharedEnd(old.steps, now.steps), 4) / 4,
      sameLeft: a && b ? near(a.x, b.x, 10) : 0,
      nearLeft: a && b ? near(a.x, b.x, 200) : 0.5,
      otherTop: drift,
      otherEnd: drift ** 3,
      // A footer rises as its page gets shorter.
      pageShrank: a && b ? drift - driftOf(Math.min(a.y, bottom), b.y) : 0,
      sameColumn: a && b ? near(a.x, b.x, 3) * near(a.width, b.width, 3) * near(a.height, b.height, 3) : 0,
      sameWidth: a && b ? ratio(a.width, b.width) : 0.8,
      sameHeight: a && b ? ratio(a.height, b.height) : 0.8,
      // The box around a removed element still shows some of its text.
      otherWrapper:
        a && b && old.tag !== now.tag ? Math.max(0, 1 - (a.width * a.height) / (b.width * b.height || 1)) : 0,
      otherPlace: peersInPlace * (1 - closeness(now)),
      otherBranch: (deepestStart - sharedStart(old.steps, now.steps)) / (old.steps.length || 1)
    }
  }
}
export type Signals = ReturnType<ReturnType<typeof signalReader>>
