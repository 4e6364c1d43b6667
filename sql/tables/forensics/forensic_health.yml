description: One row per tool call from an agent's sixth on. How ordinary its last 12 calls are, going by other sessions. Each part is 1 when healthy.
mode: rebuilt
key: [tool_call_id]
columns:
  tool_call_id: {type: varchar, about: The last call of the window., references: tool_calls}
  session_id: {type: varchar, about: Its session.}
  health: {type: double, about: "0.40 `predictability`, 0.30 `entropy` and 0.30 `run_normality`.", at_least: 0, at_most: 1}
  predictability: {type: double, about: "The mean of each tool's second-order chance, over that of the likeliest tool."}
  entropy: {type: double, about: "Of the pairs of tool and mode used, over that of four used evenly; at most 1."}
  run_normality: {type: double, about: "1 while a quarter of such runs last as long as the current one, and 0 once one in 100 does."}
