import { homedir } from "node:os"
import { join, resolve } from "node:path"

/** Where a user's tokens and roles are kept, outside every repository. */
export const userFolder = (): string => resolve(process.env.VERA_HOME || join(homedir(), ".vera"))
