import "./styles/base.css"
import "./styles/shell.css"
import "./styles/controls.css"
import "./styles/content.css"
import "./styles/overlays.css"
import { createRoot } from "react-dom/client"
import { App } from "./shell/App.tsx"
import { applyTheme } from "./shell/theme.ts"

applyTheme()
const root = document.getElementById("root")
if (root) createRoot(root).render(<App />)
