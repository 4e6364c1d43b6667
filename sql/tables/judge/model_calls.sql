/*
description: One row per call that we made to a model.
mode: rebuilt
key: [call_id]
columns:
  call_id: {type: varchar, about: A random id for the call.}
  called_at: {type: timestamptz, about: When it was reserved.}
  purpose: {type: varchar, about: "What it was for, such as `judge`, or `decide` for a batch of uncertain turns."}
  backend: {type: varchar, about: How it was made., values: [api, claude]}
  model: {type: varchar, about: The model asked.}
  turn_id: {type: varchar, about: The turn that it was about.}
  outcome: {type: varchar, about: "`ok`, the kind of fault, or `lost` where the process died during the call."}
  input_tokens: {type: bigint, about: "As the API counted them; null if it did not say.", at_least: 0}
  output_tokens: {type: bigint, about: Likewise., at_least: 0}
  cost_usd: {type: double, about: "At the configured prices. Where the tokens are unknown, the worst case.", at_least: 0}
*/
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
