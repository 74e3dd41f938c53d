import { existsSync, statSync } from "node:fs"
import { delimiter, join } from "node:path"

export interface ChromiumSearch {
  readonly isHeadless: boolean
  /** Where Playwright expects its own Chromium: `chromium.executablePath()`. */
  readonly playwrightPath?: string | undefined
  readonly env?: NodeJS.ProcessEnv
}

export interface Chromium {
  readonly source: "VERA_BROWSER" | "playwright" | "system"
  /** To pass as `executablePath`. Absent when Playwright finds its own. */
  readonly path: string | undefined
}

const shells = ["chromium-headless-shell", "chrome-headless-shell", "headless_shell"]
const browsers = ["chromium", "chromium-browser", "google-chrome-stable", "google-chrome", "chrome", "microsoft-edge"]

const isFile = (path: string) => statSync(path, { throwIfNoEntry: false })?.isFile() === true

const onPath = (name: string, env: NodeJS.ProcessEnv) =>
  (env.PATH ?? env.Path ?? "")
    .split(delimiter)
    .filter(Boolean)
    .map((folder) => join(folder, process.platform === "win32" ? `${name.replace(/\.exe$/, "")}.exe` : name))

/** macOS and Windows install browsers outside `PATH`. */
const installed = (env: NodeJS.ProcessEnv) =>
  process.platform === "darwin"
    ? ["Google Chrome", "Chromium", "Microsoft Edge"].map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`)
    : ["Google/Chrome/Application/chrome.exe", "Microsoft/Edge/Application/msedge.exe"].flatMap((path) =>
        [env.LOCALAPPDATA, env.PROGRAMFILES, env["PROGRAMFILES(X86)"]].flatMap((base) => (base ? join(base, path) : []))
      )

/** The Chromium to launch: `VERA_BROWSER`, then Playwright's own, then the system's. A wrong `VERA_BROWSER` finds none. */
export const findChromium = ({
  isHeadless,
  playwrightPath,
  env = process.env
}: ChromiumSearch): Chromium | undefined => {
  if (env.VERA_BROWSER) {
    const path = [env.VERA_BROWSER, ...onPath(env.VERA_BROWSER, env)].find(isFile)
    return path === undefined ? undefined : { source: "VERA_BROWSER", path }
  }
  const ownShell = playwrightPath?.replace(/([\\/])chromium-(\d+)[\\/].*$/, "$1chromium_headless_shell-$2")
  if (isHeadless && ownShell !== playwrightPath && existsSync(ownShell ?? ""))
    return { source: "playwright", path: undefined }
  if (playwrightPath && isFile(playwrightPath)) return { source: "playwright", path: playwrightPath }
  const names = isHeadless ? [...shells, ...browsers] : browsers
  const path = [...names.flatMap((name) => onPath(name, env)), ...installed(env)].find(isFile)
  return path === undefined ? undefined : { source: "system", path }
}

export const noChromium = "Vera found no Chromium"

/** Says how to get a Chromium. */
export const chromiumAdvice = (env: NodeJS.ProcessEnv = process.env): string =>
  env.VERA_BROWSER
    ? `${noChromium} at "${env.VERA_BROWSER}". Set VERA_BROWSER to the path of a Chromium or Chrome, or unset it.`
    : `${noChromium}. Run "npx playwright install chromium", install Chromium or Chrome, or set VERA_BROWSER to the path of one.`
