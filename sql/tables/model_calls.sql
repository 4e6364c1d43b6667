with settled as (
    select distinct on (call_id) body ->> 'call' as call_id, body,
    from internal.journal
    where type in ('verdict', 'failed', 'settled')
)

select
    reserved.id as call_id,
    reserved.occurred_at as called_at,
    reserved.body ->> 'purpose' as purpose,
    reserved.body ->> 'backend' as backend,
    reserved.body ->> 'model' as model,
    reserved.turn_id,
    if(settled.body is null, 'lost', coalesce(settled.body ->> 'fault', 'ok')) as outcome,
    try_cast(settled.body ->> 'input_tokens' as bigint) as input_tokens,
    try_cast(settled.body ->> 'output_tokens' as bigint) as output_tokens,
    try_cast(coalesce(settled.body, reserved.body) ->> 'usd' as double) as cost_usd,
from internal.journal as reserved
left join settled on reserved.id = settled.call_id
where reserved.type = 'reserved'
