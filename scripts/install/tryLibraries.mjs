import { published } from "../packages.mjs"

const entries = published.flatMap(({ manifest: { name, exports = {} } }) =>
  Object.entries(exports).flatMap(([path, target]) => (target.types ? name + path.slice(1) : []))
)

/** Every entry loads by `import` and by `require`, and its types hold in both kinds of module. */
export const tryLibraries = ({ write, run }) => {
  const typed = `${entries.map((it, index) => `export * as entry${index} from "${it}"`).join("\n")}
import { check } from "@vera/impact"
export const total = async (): Promise<number> => (await check({ cwd: "." })).totalTests
// @ts-expect-error It would pass if the types were lost.
export const wrong = () => check({ cwd: 1 })
`
  write({
    "libraries/all.mts": typed,
    "libraries/all.cts": typed,
    "libraries/tsconfig.json": {
      compilerOptions: { module: "nodenext", strict: true, noEmit: true, skipLibCheck: true, types: ["node"] }
    }
  })
  run("node", ["--input-type=module", "-e", entries.map((it) => `import "${it}"`).join("\n")])
  run("node", ["--input-type=commonjs", "-e", entries.map((it) => `require("${it}")`).join("\n")])
  run("tsc", ["-p", "libraries"])
}
