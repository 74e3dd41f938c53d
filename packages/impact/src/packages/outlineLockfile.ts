import type { LockOutline } from "./LockOutline.ts"
import { outlineNpmLock } from "./outlineNpmLock.ts"
import { outlinePnpmLock } from "./outlinePnpmLock.ts"
import { outlineYarnLock } from "./outlineYarnLock.ts"

export type { LockOutline }

/** Throws when the text is not a lockfile of a known version. */
export const outlineLockfile = (fileName: string, text: string): LockOutline => {
  const clean = text.replace(/^\uFEFF/, "")
  if (fileName.endsWith(".json")) return outlineNpmLock(clean)
  return fileName.endsWith(".yaml") ? outlinePnpmLock(clean) : outlineYarnLock(clean)
}
