// Writes a tarball of each built package into a folder, by default `release`.
import { execSync } from "node:child_process"
import { copyFileSync, mkdirSync, writeFileSync } from "node:fs"
import { join, resolve } from "node:path"
import { published, workspace } from "./packages.mjs"

const destination = resolve(process.argv[2] ?? join(workspace, "release"))
mkdirSync(destination, { recursive: true })
for (const { folder, manifest } of published) {
  copyFileSync(join(workspace, "LICENSE"), join(workspace, folder, "LICENSE"))
  writeFileSync(
    join(workspace, folder, "README.md"),
    `# ${manifest.name}\n\n${manifest.description}.\n\nThis package is part of Vera, whose repository holds the manual.\n`
  )
}
execSync(`npm pack --silent ${published.map(({ folder }) => `--workspace ${folder}`).join(" ")}`, {
  cwd: workspace,
  env: { ...process.env, npm_config_pack_destination: destination },
  stdio: "inherit"
})
