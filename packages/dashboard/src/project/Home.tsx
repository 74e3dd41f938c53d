import { useProject } from "../shell/place.ts"
import { Page } from "../ui/Page.tsx"

export default function Home() {
  const { name, description } = useProject()
  return <Page title={name} lead={description} />
}
