select
    day,
    row_type,
    bool_or(is_known) as is_known,
    sum(row_count) as row_count,
from internal.row_counts
group by day, row_type
