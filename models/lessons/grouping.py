"""Groups what was said more than once. A junk lesson is a false alarm, so doubt leaves a group out."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import timedelta
from typing import NamedTuple

from beast_ledger.models.check_language.check import ANY_EDIT, ON_PATHS, Action, Check
from beast_ledger.models.lessons.lesson import Lesson, Prompt, Quote
from beast_ledger.models.lessons.likeness import Gist
from beast_ledger.models.lessons.statements import Statement, sentences_of, statement_in
from beast_ledger.models.text.clipping import digest

CHECK_BEFORE_STOPPING = Check(require=(Action("check", "any"),), after=(ANY_EDIT,))
_SHORT_PROMPT = 200
_SENT_AGAIN_WITHIN = timedelta(minutes=10)
_FEWEST_UNCHECKED = 3
_MOST_COMPARED = 4  # A group's first few stand for it, so that it cannot drift.


class Saying(NamedTuple):
    prompt: Prompt
    statement: Statement
    gist: Gist


def sayings_in(prompts: Sequence[Prompt]) -> Iterator[Saying]:
    """The prompts are in order. A copy of an earlier one says nothing again."""
    earlier: dict[str, list[tuple[Prompt, set[str]]]] = defaultdict(list)
    for prompt in prompts:
        sentences = sentences_of(prompt.text)
        for sentence in dict.fromkeys(sentences):
            if not (statement := statement_in(sentence)):
                continue
            if statement.is_complaint and not (prompt.is_correction or statement.is_lasting):
                continue
            rest = {*sentences} - {sentence}
            if not any(_is_copy(prompt, rest, *each) for each in earlier[sentence][-20:]):
                yield Saying(prompt, statement, Gist.of(statement.line, statement.checks))
            earlier[sentence].append((prompt, rest))


def _is_copy(prompt: Prompt, rest: set[str], original: Prompt, its_rest: set[str]) -> bool:
    """Whether a sentence came back in a template or a prompt sent again, and was not typed anew."""
    is_same = prompt.text == original.text
    if prompt.is_headless or (is_same and prompt.said_at - original.said_at < _SENT_AGAIN_WITHIN):
        return True
    if len(prompt.text) > _SHORT_PROMPT:
        return len(original.text) > _SHORT_PROMPT
    return prompt.is_first and (is_same or sum(map(len, rest & its_rest)) > 20)


def repeated_lessons(prompts: Sequence[Prompt]) -> Iterator[Lesson]:
    for group in _groups(sayings_in(prompts)):
        by_project = defaultdict(list)
        for saying in group:
            by_project[saying.prompt.project].append(saying)
        if len(by_project) > 1 and not any(map(_is_local, _best(group).checks)):
            yield from _lesson(group, None)
        else:
            yield from (lesson for project, own in by_project.items() for lesson in _lesson(own, project))


def unchecked_lessons(corrections: Sequence[Prompt]) -> Iterator[Lesson]:
    """Each correction says that work was broken which the agent had handed back unchecked."""
    by_project: dict[str, dict[str, Prompt]] = defaultdict(dict)
    for each in corrections:
        by_project[each.project].setdefault(each.turn_id, each)
    for project, by_turn in by_project.items():
        own = list(by_turn.values())
        if len(own) >= _FEWEST_UNCHECKED and len({each.session_id for each in own}) > 1:
            line = "Check your work before you stop: run the tests, the build or the linter."
            said = [(each, each.text) for each in own]
            yield _made("unchecked_work", project, "", line, (CHECK_BEFORE_STOPPING,), said)


def _groups(sayings: Iterator[Saying]) -> list[list[Saying]]:
    groups: list[list[Saying]] = []
    with_key: dict[str, set[int]] = defaultdict(set)
    for saying in sayings:
        keys = saying.gist.topics | saying.gist.terms
        near = sorted({number for key in keys for number in with_key[key]})
        alike = (
            n for n in near if any(saying.gist.is_like(each.gist) for each in groups[n][:_MOST_COMPARED])
        )
        if (number := next(alike, len(groups))) == len(groups):
            groups.append([])
        groups[number].append(saying)
        for key in keys if len(groups[number]) <= _MOST_COMPARED else ():
            with_key[key].add(number)
    return groups


def _is_local(check: Check) -> bool:
    """Whether it names a project's own tools or files, and so may be wrong in another."""
    return any(
        (each.verb in ON_PATHS and each.verb != "create" and each != ANY_EDIT)
        or (each.verb == "run" and not each.subject.startswith("git "))
        for each in (*check.forbid, *check.require)
    )


def _best(group: list[Saying]) -> Statement:
    """The wording to propose. Of those with checks, one whose checks most of the others share."""
    topics = Counter(topic for saying in group for topic in saying.gist.topics)

    def rank(saying: Saying) -> tuple[object, ...]:
        said = saying.statement
        has_an_offer = any(check.instead for check in said.checks)
        is_shared = all(topics[topic] > 1 for topic in saying.gist.topics)
        size = sum(len(check.forbid) for check in said.checks)
        is_firm = said.is_an_order, said.line.startswith(("Don't ", "Never ", "Always ", "Use ", "Run "))
        return (
            bool(said.checks),
            not said.is_complaint,
            is_shared,
            has_an_offer,
            -size,
            is_firm,
            -len(said.line),
        )

    return max(group, key=rank).statement


def _lesson(group: list[Saying], project: str | None) -> Iterator[Lesson]:
    sessions = len({saying.prompt.session_id for saying in group})
    is_meant = any(each.statement.is_lasting or each.prompt.is_correction for each in group)
    best, first = _best(group), group[0].gist
    is_an_order = any(each.statement.is_an_order for each in group) and not first.is_vague
    if is_an_order and sessions >= (2 if is_meant or best.checks else 3):
        key = min(first.topics, default=" ".join(sorted(first.terms)))
        said = [(each.prompt, each.statement.quote) for each in group]
        yield _made("repeated", project, key, best.line, best.checks, said)


def _made(
    kind: str,
    project: str | None,
    key: str,
    line: str,
    checks: tuple[Check, ...],
    said: list[tuple[Prompt, str]],
) -> Lesson:
    prompts = [prompt for prompt, _ in said]
    # A rule that rides on a new task did not cost that task's tokens.
    spent = {
        each.turn_id: each.output_tokens
        for each in prompts
        if each.is_correction or (not each.is_first and len(each.text) <= _SHORT_PROMPT)
    }
    return Lesson(
        digest(f"{kind} {project} {key}")[:8],
        kind,
        project,
        Counter(each.agent for each in prompts).most_common(1)[0][0],
        line,
        checks,
        tuple(Quote(text, each.turn_id, each.session_id, each.project, each.said_at) for each, text in said),
        sum(spent.values()),
    )
