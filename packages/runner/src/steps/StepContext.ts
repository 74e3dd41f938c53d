import type { Target } from "@vera/core/steps"
import type { Locator } from "playwright-core"
import type { Cookies } from "./http/Cookies.ts"
import type { Tabs } from "./page/Tabs.ts"
import type { StepEvent } from "./StepObserver.ts"
import type { StepSetting } from "./StepSetting.ts"
import type { Scope } from "./variables/Variables.ts"
import type { Wait } from "./Wait.ts"

/** What a step works with. Its placeholders are filled in by now. */
export interface StepContext {
  readonly setting: StepSetting
  readonly event: StepEvent
  readonly wait: Wait
  readonly scope: Scope
  readonly cookies: Cookies
  /** Throws in a test that was given no page. */
  readonly tabs: Tabs
  /** Whether what the step sends holds a secret. */
  readonly sendsSecret: boolean
  locate(target: Target): Locator
}
