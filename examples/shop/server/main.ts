import { createApp } from "./app"
import { seed } from "./seed"

const port = Number(process.env.PORT ?? 4180)

await seed()
createApp().listen(port, "127.0.0.1", (error) => {
  if (error) throw error
  console.log(`The shop is open at http://127.0.0.1:${port}`)
})
