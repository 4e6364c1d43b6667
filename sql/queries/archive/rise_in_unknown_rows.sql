-- The latest week with rows, against all before it. Rows with no day count as recent:
-- a format that we cannot read at all gives no dates either.
with shares as (
    select
        coalesce(day > (select max(day) from row_types where day <= current_date) - 7, true) as is_recent,
        sum(if(is_known, 0, row_count)) / sum(row_count) as share,
    from row_types
    group by is_recent
)

select round(coalesce(sum(if(is_recent, share, -share)), 0), 4) as rise_in_unknown_share from shares
