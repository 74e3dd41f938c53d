// Measures `relocate` on the Similo benchmark, and fits its model. With --fit, each site is judged by a model
// that was fitted to the others.
//   node bench/relocate.mjs <folder of <site>.json.gz> [--fit]
import { readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { gunzipSync } from "node:zlib"
import { compareElements, fittedModel, liesOn, relocate } from "@vera/core"
import { fitModel } from "./relocate/fitModel.mjs"

const [folder, flag] = process.argv.slice(2)

const toFingerprint = (element) => ({
  tag: element.tag,
  role: element.isButton ? "button" : undefined,
  text: element.visibleText.join(" "),
  id: element.id ?? undefined,
  name: element.name ?? undefined,
  href: element.href ?? undefined,
  alt: element.alt ?? undefined,
  classes: element.classList,
  xpath: element.xpath,
  idXpath: element.idxpath,
  nearbyText: element.neighborText.join(" "),
  box: element.location
})

const sites = readdirSync(folder)
  .filter((file) => file.endsWith(".json.gz"))
  .sort()
  .map((file) => {
    const { targets, candidates } = JSON.parse(gunzipSync(readFileSync(join(folder, file))))
    const page = candidates.map(toFingerprint)
    return targets.map(({ properties, answer }) => ({
      page,
      old: toFingerprint(properties),
      isRight: (candidate) => candidate === page[answer] || liesOn(candidate, page[answer])
    }))
  })

const judge = ({ old, page, isRight }, model) => {
  const answer = relocate(old, page, model)
  const rest = page.filter((candidate) => !isRight(candidate))
  return {
    right: answer._tag === "Found" && isRight(answer.candidate),
    wrong: answer._tag === "Found" && !isRight(answer.candidate),
    "answered when removed": relocate(old, rest, model)._tag === "Found"
  }
}

const report = (label, verdicts) => {
  const share = (key) => {
    const count = verdicts.filter((verdict) => verdict[key]).length
    return `${key} ${count} (${((100 * count) / verdicts.length).toFixed(1)}%)`
  }
  console.log(`${label}, ${verdicts.length} targets: ${Object.keys(verdicts[0]).map(share).join(", ")}`)
}

if (flag === "--fit") {
  const examples = sites.map((cases) =>
    cases.flatMap(({ old, page, isRight }) =>
      [page, page.filter((it) => !isRight(it))].map((shown) =>
        compareElements(old, shown).map((signals, at) => ({ signals, isRight: isRight(shown[at]) }))
      )
    )
  )
  const verdicts = sites.flatMap((cases, site) => {
    const model = { ...fittedModel, ...fitModel(examples.toSpliced(site, 1).flat()) }
    return cases.map((it) => judge(it, model))
  })
  report("Each site left out of the fit", verdicts)
  console.log(JSON.stringify({ ...fittedModel, ...fitModel(examples.flat()) }))
} else
  report(
    "The shipped model, which was fitted to these sites",
    sites.flat().map((it) => judge(it, fittedModel))
  )
