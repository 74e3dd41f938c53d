import { constants, type Dirent, existsSync, realpathSync, statSync } from "node:fs"
import { copyFile, mkdir, readdir, readFile, readlink, stat, symlink, utimes, writeFile } from "node:fs/promises"
import { dirname, join, relative, resolve, sep } from "node:path"
import * as Effect from "effect/Effect"

interface Item {
  readonly from: string
  readonly to: string
  readonly entry: Pick<Dirent, "isDirectory" | "isFile" | "isSymbolicLink">
}

const folder = { isDirectory: () => true, isFile: () => false, isSymbolicLink: () => false }
const concurrency = 32

export const isWithin = (parent: string, path: string) => `${path}${sep}`.startsWith(`${parent}${sep}`)

/**
 * Copies a folder so that nothing done in the copy reaches the original: files are cloned, never hard-linked, and
 * links into the original lead into the copy. A `node_modules` that is a link to somewhere else is copied as well.
 */
export const copyTree = (root: string, copy: string, isLeftOut: (path: string) => boolean) =>
  Effect.gen(function* () {
    const places = [{ from: root, to: copy }]
    const links: Array<Item> = []
    const copyOf = (path: string) => {
      const place = places.find(({ from }) => isWithin(from, path))
      return place && join(place.to, relative(place.from, path))
    }

    const visit = async ({ from, to, entry }: Item): Promise<Array<Item>> => {
      if (isLeftOut(relative(copy, to).replaceAll(sep, "/"))) return []
      if (entry.isDirectory()) {
        await mkdir(to, { recursive: true })
        const entries = await readdir(from, { withFileTypes: true })
        return entries.map((it) => ({ from: join(from, it.name), to: join(to, it.name), entry: it }))
      }
      if (entry.isSymbolicLink()) {
        const packages = from.endsWith(`${sep}node_modules`) && existsSync(from) && realpathSync(from)
        if (packages && !copyOf(packages)) {
          places.push({ from: packages, to })
          return [{ from: packages, to, entry: folder }]
        }
        links.push({ from, to, entry })
      } else if (entry.isFile()) {
        await copyFile(from, to, constants.COPYFILE_FICLONE)
        if (dirname(to).endsWith(`${sep}.bin`)) {
          // pnpm's launchers name the installation by its absolute path.
          const launcher = await readFile(to, "utf8")
          if (launcher.includes("NODE_PATH"))
            await writeFile(
              to,
              launcher.replaceAll(root + sep, () => copy + sep)
            )
        } else if (!to.includes(`${sep}node_modules${sep}`)) {
          // Dates tell Vera, and incremental builds, what is newer than the last build.
          const { atime, mtime } = await stat(from)
          await utimes(to, atime, mtime)
        }
      }
      return []
    }

    const link = async ({ from, to }: Item) => {
      const stats = statSync(from, { throwIfNoEntry: false })
      const written = resolve(dirname(from), await readlink(from))
      const target = stats ? realpathSync(from) : written
      const inCopy = copyOf(written) ?? copyOf(target)
      await symlink(inCopy ? relative(dirname(to), inCopy) : target, to, stats?.isDirectory() ? "junction" : "file")
    }

    // A write that is under way must end before the copy can be removed.
    const each = <A>(items: ReadonlyArray<Item>, action: (item: Item) => Promise<A>) =>
      Effect.forEach(items, (item) => Effect.uninterruptible(Effect.tryPromise(() => action(item))), { concurrency })
    for (let level: Array<Item> = [{ from: root, to: copy, entry: folder }]; level.length > 0; )
      level = (yield* each(level, visit)).flat()
    yield* each(links, link)
  })
