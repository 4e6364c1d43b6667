description: One row per tool call, with the health of its agent's latest calls. Every signal is 1 when healthy.
mode: by_session
key: [tool_call_id]
columns:
  tool_call_id: {type: varchar, about: The last call of the window., references: tool_calls}
  session_id: {type: varchar, about: Its session.}
  turn_id: {type: varchar, about: "Its turn; null where the prompt or the parent is absent.", references: turns}
  agent_id: {type: varchar, about: "The subagent; null on the main thread."}
  health: {type: double, about: The weighted mean of the six signals., at_least: 0, at_most: 1}
  compressibility: {type: double, about: "zlib size over raw size of the calls' and results' fingerprints.", at_least: 0, at_most: 1}
  file_revisits: {type: double, about: "1 up to two reads or fruitless edits of one file, less 0.2 for each further one.", at_least: 0, at_most: 1}
  bash_errors: {type: double, about: The share of commands that did not fail., at_least: 0, at_most: 1}
  tool_diversity: {type: double, about: "The entropy of the tools and programs used, over its maximum; 0 for only one.", at_least: 0, at_most: 1}
  blind_retries: {type: double, about: The share of calls that do not repeat the failed call before them., at_least: 0, at_most: 1}
  null_edits: {type: double, about: The share of calls that do not show an edit to have changed nothing., at_least: 0, at_most: 1}
