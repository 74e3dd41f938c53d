/** Whether a person chose an id or a class. A run of digits, digits among letters or a last number was most likely generated. */
export const isHandWritten = (name = ""): boolean =>
  /^[a-z][\w-]*$/i.test(name) && !/\d{3}|\d[a-z]+\d|[-_]\d+$/i.test(name)
