import { api } from "@vera/sdk/api"
import { usePeek } from "../../data/useRead.ts"
import { useParam } from "../../shell/Navigation.tsx"
import { Loaded } from "../../ui/Loaded.tsx"
import { Page } from "../../ui/Page.tsx"
import { Tabs } from "../../ui/Tabs.tsx"
import { Channels } from "./Channels.tsx"
import { DeliveryLog } from "./DeliveryLog.tsx"
import { Digest } from "./Digest.tsx"
import { Rules } from "./Rules.tsx"

export default function Notifications() {
  const [tab] = useParam("tab", ["digest", "log"])
  const channels = usePeek(api.notifications.channels, { limit: 200 })
  return (
    <Page
      title="Notifications"
      lead="Failed suites, failed scans and the morning's digest, to Slack, email or a webhook."
    >
      <Tabs
        label="Notifications"
        tabs={[
          { label: "Channels and rules", href: location.pathname, isCurrent: !tab },
          { label: "Today's digest", href: "?tab=digest", isCurrent: tab === "digest" },
          { label: "Delivery log", href: "?tab=log", isCurrent: tab === "log" }
        ]}
      />
      <Loaded query={channels}>
        {({ items }) =>
          tab === "digest" ? (
            <Digest />
          ) : tab === "log" ? (
            <DeliveryLog channels={items} />
          ) : (
            <>
              <Channels channels={items} />
              {items.length > 0 && <Rules channels={items} />}
            </>
          )
        }
      </Loaded>
    </Page>
  )
}
