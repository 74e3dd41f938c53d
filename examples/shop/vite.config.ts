import react from "@vitejs/plugin-react"
import { defineConfig } from "vite"

const api = `http://127.0.0.1:${process.env.PORT ?? 4180}`

export default defineConfig({
  plugins: [react()],
  build: { sourcemap: true },
  server: { proxy: { "/api": api } }
})
