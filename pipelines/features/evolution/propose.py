"""Asks a model for amendments, and keeps only those that cite real turns and fit the Constitution."""

import hashlib
from pathlib import Path
from typing import Any

from beast_ledger.hooks import files
from beast_ledger.models.detectors.dimensions import JUDGED, STRUCTURAL
from beast_ledger.models.evolution import amendments
from beast_ledger.models.evolution.amendments import Edit, MisfitError
from beast_ledger.models.text.redaction import redact
from beast_ledger.pipelines.core.context import Context
from beast_ledger.pipelines.core.home import write_private
from beast_ledger.pipelines.features.evolution.proposals import add_proposals, read_proposals
from beast_ledger.pipelines.llm.interface import ModelError, Request
from beast_ledger.reports.evolution.inputs import Inputs, inputs_document
from beast_ledger.reports.evolution.proposals import Evolution, Proposal, run_document
from beast_ledger.reports.shared.text import counted, one_line, printable

_MOST_AMENDMENTS = 3
_MOST_TOKENS = 3_000
_LEAST_SECONDS = 180
_SYSTEM = (
    "You advise a developer on the standing instructions for their coding agent. Do the task in the message."
)
_TEXT = {"type": "string"}
_FIELDS = {
    "title": _TEXT,
    "dimension": {"type": "string", "enum": [*STRUCTURAL, *JUDGED, "other"]},
    "reason": _TEXT,
    "confidence": {"type": "string", "enum": ["high", "medium", "low"]},
    "turn_ids": {"type": "array", "items": _TEXT},
    "before": _TEXT,
    "after": _TEXT,
}
_AMENDMENT = {
    "type": "object",
    "properties": _FIELDS,
    "required": list(_FIELDS),
    "additionalProperties": False,
}
_SCHEMA: dict[str, object] = {
    "type": "object",
    "properties": {"amendments": {"type": "array", "items": _AMENDMENT}},
    "required": ["amendments"],
    "additionalProperties": False,
}
_FILE_ENDINGS = {"noop": "noop", "amendment": "amendment", "llm_failed": "error"}


def propose(context: Context, inputs: Inputs, path: Path, may_ask: bool = True) -> Evolution:
    if inputs.shortfall:
        run = Evolution("noop", str(path), f"{inputs.shortfall} Nothing is proposed.")
    elif not (may_ask and context.config.judge.enabled) or context.home.side:
        otherwise = ", or turn one on with `beast judge enable`" if may_ask and not context.home.side else ""
        advice = f"No model was asked. Hand the inputs to any model{otherwise}."
        return Evolution("inputs_only", str(path), advice)
    else:
        run = _ask_each_model(context, inputs, path)
        add_proposals(context.home, run.proposals)
        files.touch_marker(str(context.home.root), "evolution_proposals")
    stem = f"{inputs.last_day}-{_FILE_ENDINGS[run.outcome]}"
    file = context.home.proposals / f"{stem}.md"
    while run.proposals and file.exists():  # A second run of the day must not hide the first one's proposals.
        file = file.with_stem(f"{file.stem}+")
    write_private(file, run_document(run, inputs.last_day))
    run.file = str(file)
    return run


def _ask_each_model(context: Context, inputs: Inputs, path: Path) -> Evolution:
    from beast_ledger.pipelines.llm.calls import ask_within_budget

    settings, dropped = context.config.evolution, []
    seen = {(each.before, each.after): each for each in read_proposals(context.home)}
    for model in dict.fromkeys((settings.model, settings.fallback_model)):
        request = Request(model, _SYSTEM, redact(inputs_document(inputs)), _SCHEMA, _MOST_TOKENS, "low")
        try:
            answer = ask_within_budget(
                context, "evolution", request, max(_LEAST_SECONDS, context.config.judge.timeout_seconds)
            )
        except ModelError as error:
            dropped.append(f"{model}: {error}")
            continue
        sound = []
        for offered in answer["amendments"][:_MOST_AMENDMENTS]:
            try:
                sound.append(_proposal(offered, inputs, model))
            except MisfitError as error:
                dropped.append(f'{model}: "{one_line(offered["title"], 80)}" was dropped, as {error}.')
        if sound or not answer["amendments"]:
            new = []
            for each in sound:
                if (earlier := seen.setdefault((each.before, each.after), each)) is each:
                    new.append(each)
                else:
                    dropped.append(f"{model} repeated {earlier.id}, which is {earlier.status}.")
            message = f"{model} proposed {counted(len(new), 'amendment') if new else 'no new amendment'}."
            return Evolution("amendment" if new else "noop", str(path), message, None, model, new, dropped)
    return Evolution("llm_failed", str(path), "No model gave a usable answer.", dropped=dropped)


def _proposal(offered: dict[str, Any], inputs: Inputs, model: str) -> Proposal:
    edit, cited = Edit(offered["before"], offered["after"]), list(dict.fromkeys(offered["turn_ids"]))
    if not cited or not inputs.turn_ids.issuperset(cited):
        raise MisfitError("it cites no turn, or one that is not in the evidence")
    if not offered["reason"].strip():
        raise MisfitError("it gives no reason")
    # What the user reads in the diff must be all that the agent will read.
    if printable(edit.after) != edit.after or any(
        not c.isprintable() and c not in "\n\t" + edit.before for c in edit.after
    ):
        raise MisfitError("its text holds characters that cannot be seen")
    amendments.apply(edit, inputs.constitution)
    key = "pr_" + hashlib.sha256(repr(tuple(edit)).encode()).hexdigest()[:6]
    title, reason = one_line(offered["title"], 100), one_line(offered["reason"], 1_000)
    return Proposal(
        key,
        str(inputs.last_day),
        model,
        title,
        reason,
        offered["confidence"],
        offered["dimension"],
        cited,
        *edit,
    )
