type Undo = () => unknown

/** What a test has added to its pages, to be taken off again since pages are reused. */
export class Teardown {
  private readonly undos: Array<Undo> = []
  private isDone = false

  /** A step that was given up may still add something late, which is undone at once. */
  add(undo: Undo): void {
    this.undos.push(undo)
    if (this.isDone) void this.run()
  }

  /** A page that has closed has nothing left to undo, so errors are ignored. */
  async run(): Promise<void> {
    this.isDone = true
    await Promise.allSettled(this.undos.splice(0).map(async (undo) => undo()))
  }
}
