import { createRoot } from "react-dom/client"
import type { User } from "../shared/types"
import { App } from "./App"
import { api } from "./api"
import { setLanguage } from "./i18n"
import "./styles.css"

async function start() {
  const user = await api<User | null>("GET", "/api/me")
  setLanguage(user?.language ?? "en")
  createRoot(document.getElementById("root") as HTMLElement).render(<App initialUser={user} />)
}

start()
