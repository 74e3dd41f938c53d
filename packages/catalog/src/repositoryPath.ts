import { isAbsolute, relative, sep } from "node:path"

/** The stored form of an absolute path: relative to `root`, with forward slashes. */
export const repositoryPath = (root: string, absolute: string): string => relative(root, absolute).replaceAll(sep, "/")

/** Whether a repository path is the project's own, rather than outside it or in an installed package. */
export const isOwnPath = (path: string): boolean =>
  !isAbsolute(path) && !/^\.\.(\/|$)|(^|\/)node_modules(\/|$)/.test(path)
