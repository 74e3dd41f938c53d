import { lstatSync } from "node:fs"
import { join } from "node:path"
import type { Project } from "../reach/Project.ts"

/** Whether a file is one that people edit. A link is not: writing to it could reach outside the repository. */
export const isEditable = ({ outlines }: Project, path: string): boolean =>
  !/\.d\.[cm]?ts$|\.min\.\w+$/.test(path) &&
  Boolean(lstatSync(join(outlines.snapshot.root, path), { throwIfNoEntry: false })?.isFile())
