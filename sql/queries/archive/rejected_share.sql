with counts as (
    select
        (select count(*) from rejected_lines) as rejected,
        (select coalesce(sum(row_count), 0) from row_types) as accepted,
)

select round(rejected / greatest(1, rejected + accepted), 4) as rejected_share from counts
