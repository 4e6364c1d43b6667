/*
description: One row per day and type of transcript row. A new client format shows here first.
mode: rebuilt
columns:
  day: {type: date, about: "The UTC day of the nearest earlier message in the file; null if there was none."}
  row_type: {type: varchar, about: "The row's `type` field. Another agent's has its name before it, as in `codex:message`."}
  is_known: {type: boolean, about: "Whether the reader knows the type, either to keep or to skip."}
  row_count: {type: bigint, about: "Rows read, repeats across files included.", at_least: 1}
*/
select
    day,
    row_type,
    bool_or(is_known) as is_known,
    sum(row_count) as row_count,
from internal.row_counts
group by day, row_type
