description: One row per line of input that could not be read. The line's text is not stored.
mode: archive
key: [path, byte_offset]
columns:
  path: {type: varchar, about: The file that holds the line.}
  byte_offset: {type: bigint, about: Where the line starts in the file., at_least: 0}
  reason: {type: varchar, about: Why it could not be read.}
