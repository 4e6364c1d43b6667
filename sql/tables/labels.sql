-- An undo is a row with no label.
with latest as (
    select
        turn_id,
        body ->> 'dimension' as dimension,
        body ->> 'label' as label,
        body ->> 'about' as about,
        coalesce(body ->> 'version', 'none') as version,
        try_cast(body ->> 'probability' as double) as sampling_probability,
        occurred_at as labelled_at,
    from internal.journal
    where type = 'label'
    qualify row_number() over (partition by turn_id, dimension, version order by occurred_at desc, id) = 1
)

select latest.*, turns.session_id,
from latest
inner join turns using (turn_id)
where label is not null and dimension is not null
