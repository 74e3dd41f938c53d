export { type Chromium, type ChromiumSearch, chromiumAdvice, findChromium } from "./browser/findChromium.ts"
export { sourceMapAdvice } from "./maps/sourceMapAdvice.ts"
export { PlaywrightExecutor } from "./PlaywrightExecutor.ts"
export { WarmPlaywrightExecutor } from "./WarmPlaywrightExecutor.ts"
