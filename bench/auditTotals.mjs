// Adds up the files that bench/audit.mjs wrote, by app and by kind of fault.
import { readFileSync } from "node:fs"
import { parse } from "node:path"

const faults = process.argv.slice(2).flatMap((file) =>
  readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .map(JSON.parse)
    .flatMap(({ faults, totalTests }) =>
      faults.map((fault) => ({ ...fault, app: parse(file).name, share: fault.selected / totalTests }))
    )
)

const sum = (of, value) => of.reduce((total, fault) => total + value(fault), 0)
const row = (name, of) => {
  const caught = of.filter((fault) => fault.outcome === "caught")
  const narrowed = caught.filter((fault) => fault.share < 1)
  const selected = `${Math.round((100 * sum(of, (fault) => fault.share)) / of.length)}%`
  const unknown = [sum(of, (fault) => fault.missed.length), sum(of, (fault) => fault.unchecked)]
  return `| ${[name, of.length, caught.length, narrowed.length, ...unknown, selected].join(" | ")} |`
}

for (const key of ["app", "kind"]) {
  console.log(`| ${key} | Planted | Caught | Caught, with tests left out | Missed | Unchecked | Selected |`)
  console.log(`${"| --- ".repeat(7)}|`)
  for (const name of new Set(faults.map((fault) => fault[key])))
    console.log(
      row(
        name,
        faults.filter((fault) => fault[key] === name)
      )
    )
  console.log(`${row("all", faults)}\n`)
}
for (const { app, path, line, change, missed } of faults)
  for (const { name, cause } of missed) console.log(`${app} ${path}:${line}, ${change}: "${name}". ${cause}`)
