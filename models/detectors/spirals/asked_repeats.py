"""Tells a spiral from repeats that the user asked for. The hooks and the replay both ask this."""

from __future__ import annotations

from beast_ledger.models.detectors.prompts import is_bare_continue, is_machine_text
from beast_ledger.models.detectors.spirals.roles import EDIT
from beast_ledger.models.detectors.spirals.steps import ID, ROLE
from beast_ledger.models.text.patterns import lazy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from beast_ledger.models.detectors.spirals.shapes import Alert
    from beast_ledger.models.detectors.spirals.steps import Step

_READ_CHARS = 1_500  # A hook keeps only the ends of a long prompt.
_COUNT = (
    r"(?:\d+|three|four|five|six|seven|eight|nine|ten|twelve|fifteen|twenty|thirty|fifty|dozen|hundred|few"
    r"|several|multiple|many|(?:couple|bunch|handful|number) of)"
)
_DO = (
    r"\b(?:(?:re-?)?(?:run|try|execute|do|test|check|read|load|send|build|launch)|repeat|call|hit"
    r"|invoke|loop|curl|ping|fire|trigger|time|query|fetch|measure|give me)\b"
)
_REQUEST = lazy(
    rf"""{_DO}.{{0,120}}
    (?:\b{_COUNT}(?: more| consecutive| separate)? ?(?:times|x|×|runs|iterations|rounds)(?!\w)
    |[ (][x×] ?\d+\b|repeatedly|over and over|again and again|in a loop|in a row|back[- ]to[- ]back
    |\buntil\b|\bevery (?:\d+|few|second|minute))
    |\b{_COUNT}(?: more| consecutive| clean| green)+ (?:runs|passes)
    |\b(?:keep|continue) (?:re-?)?(?:running|trying)
    |\bkeep (?:checking|polling|hitting)|\bpoll\b|^\W*(?:<command-(?:name|message)>)?/?loop\b|stress[- ]test
    |\b(?:check|see|confirm|verify|sure|prove|ensure|test|out|whether|is)\b.{{0,60}}
    (?:flak[ey]|flakiness|deterministic|intermittent|consistently|reliably|idempotent|\bstable\b)
    |(?:ejecut|corr[ea]|repit|rod[ae]|execut|lance|exécut|répèt|führ|wiederhol|esegu|запус|повтор|прогон)
    .{{0,80}}(?:veces|vezes|(?<!une )fois|volte|(?:\d|drei|vier|fünf|zehn|mehr)[ -]?mal|(?<!ещ[её]) раз\b)
    |(?:跑|运行|执行|重复|试).{{0,20}}[\d三四五六七八九十几多] ?[次遍]
    |[\d三四五六七八九十数何] ?回.{{0,20}}(?:実行|回し|繰り返|走らせ)
    |(?:\d|세|네|다섯|열|여러) ?(?:번|회).{{0,20}}(?:실행|돌려|반복)""".replace("\n    ", "")
)
_NOT_A_REQUEST = lazy(
    r"(?:\bdon['’]?t|\bdo not|\bnever|\bstop|\bwhy (?:did|do) you|\byou|\bi|\bi['’]ve) (?:just )?$"
)


def is_request(words: str) -> bool:
    """Whether these words take the place of the user's earlier ones."""
    return (
        bool(words)
        and not is_bare_continue(words)
        and (words.startswith("<command-") or not is_machine_text(words))
    )


def was_asked_for(alert: Alert, steps: list[Step], request: str) -> bool:
    """Edits among the repeats are the agent's own attempts at a fix, whatever was asked."""
    ids = [step[ID] for step in steps]
    if any(step[ROLE] == EDIT for step in steps[ids.index(alert.call_ids[0]) :]):
        return False
    text = request[:_READ_CHARS].lower()
    matches = _REQUEST().finditer(text)
    return any(
        not _NOT_A_REQUEST().search(text[max(0, each.start() - 20) : each.start()]) for each in matches
    )
