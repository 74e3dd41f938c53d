import type { LucideIcon } from "lucide-react"
import { useAccount } from "../account/SignedIn.tsx"
import { useAddress } from "./Navigation.tsx"
import { useWorkspace } from "./place.ts"
import { globalPages, type PageEntry, projectPages, workspacePages } from "./routes.ts"

export interface Destination {
  readonly href: string
  readonly label: string
  readonly icon: LucideIcon
  readonly shortcut: string
  readonly isCurrent: boolean
  readonly load: () => void
}

/** The pages that the sidebar and the palette offer. */
export const useDestinations = (projectId: string | undefined) => {
  const { path: workspacePath } = useWorkspace()
  const { user } = useAccount()
  const here = useAddress()
    .pathname.replace("/suite-runs", "/runs")
    .replace(/\/p\/[^/]+(?=\/settings)/, "")
  const below = (base: string, pages: Array<PageEntry>) =>
    pages.flatMap(({ path, link, load }): Array<Destination> => {
      if (!link) return []
      const href = base + path.replace(/\/[:*].*/, "")
      const isCurrent = here === href || (href !== base && here.startsWith(`${href}/`))
      return [{ href, label: link.label, icon: link.icon, shortcut: link.key, isCurrent, load }]
    })
  return {
    inProject: projectId ? below(`${workspacePath}/p/${projectId}`, projectPages) : [],
    others: [...below(workspacePath, workspacePages), ...(user.isPlatformAdmin ? below("", globalPages) : [])]
  }
}
