-- What the rate tables are made from. `counted` holds the scores in question: all up to
-- today for the tables, or those of one period and project for a report.
create or replace temp view windowed as
select counted.*, counted.day + days.back::integer as window_end,
from counted
cross join range(7) as days (back);

create or replace temp view calendar as
select unnest(generate_series(min(day), getvariable('today'), interval 1 day))::date as day,
from counted;

create or replace temp view grouped as
select
    counted.*,
    unnest(['all', 'project', 'model', 'client_version']) as grouped_by,
    coalesce(unnest(['all', project, model, client_version]), 'unknown') as group_name,
from counted;

-- One session's counts, as models/statistics/intervals.py takes them.
create or replace temp macro tally(is_hit, weight) as
[sum(is_hit::integer), count(*), sum(if(is_hit, weight, 0)), sum(weight)];
