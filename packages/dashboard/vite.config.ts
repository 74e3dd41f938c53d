import react from "@vitejs/plugin-react"
import { defaultClientConditions, defineConfig } from "vite"

export default defineConfig({
  plugins: [react()],
  // From source, so that its maps lead to the other packages' files and no build waits for another.
  resolve: { conditions: ["vera-source", ...defaultClientConditions] },
  logLevel: "warn",
  build: {
    outDir: "../server/dist/dashboard",
    emptyOutDir: true,
    sourcemap: true,
    manifest: "manifest.json",
    target: "es2023",
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 1000,
    // A module that many pages share would otherwise be a request of its own.
    rollupOptions: { output: { experimentalMinChunkSize: 2000 } }
  },
  server: { proxy: { "^/(api|trace-viewer)/": process.env.VERA_API_URL ?? "http://127.0.0.1:4800" } }
})
