const cell = (text = "") => text.replaceAll("|", "\\|").replace(/<(?=\w)/g, "\\<")
const code = (text) => `\`${text.replaceAll("|", "\\|")}\``

export const leavesOf = (command) => (command.commands.length > 0 ? command.commands.flatMap(leavesOf) : [command])
export const nameOf = (command) => (command.parent ? `${nameOf(command.parent)} ${command.name()}` : command.name())

const section = (command) => {
  const help = command.createHelp()
  const rows = [
    ...help.visibleArguments(command).map((it) => [it.name(), help.argumentDescription(it)]),
    ...command.options.filter((it) => !it.hidden).map((it) => [it.flags, help.optionDescription(it)])
  ]
  return [
    `## ${code(nameOf(command))}`,
    `${cell(command.description().replace(/^./, (first) => first.toUpperCase()))}.`,
    `\`\`\`text\n${nameOf(command)} ${command.usage()}\n\`\`\``,
    ...(rows.length > 0
      ? [
          ["| | |", "| --- | --- |", ...rows.map(([flag, meaning]) => `| ${code(flag)} | ${cell(meaning)} |`)].join(
            "\n"
          )
        ]
      : [])
  ].join("\n\n")
}

/** The text of docs/flags.md, from the programs that read the command lines. */
export const flagReference = (programs) =>
  `${[
    "# Flags",
    "Every command, argument and flag, generated from the programs. [Commands](commands.md) explains exit codes and JSON.",
    ...programs.flatMap(leavesOf).map(section)
  ].join("\n\n")}\n`
