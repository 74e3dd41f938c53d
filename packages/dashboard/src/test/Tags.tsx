import { Badge } from "../ui/Badge.tsx"

export const Tags = ({ tags, most = 20 }: { tags: ReadonlyArray<string>; most?: number }) => (
  <span className="tags">
    {tags.slice(0, most).map((tag) => (
      <Badge key={tag}>{tag}</Badge>
    ))}
    {tags.length > most && <small>+{tags.length - most}</small>}
  </span>
)
