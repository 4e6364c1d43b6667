"""Words that colour a claim in any language. Each is looked for as a part of lower-case text."""

from __future__ import annotations


def _phrases(text: str) -> list[str]:
    return [phrase for line in text.splitlines() for phrase in line.strip().split("|") if phrase]


_SUBJECT_WORDS = {
    "tests": "test spec suite jest example prueba тест 测试 測試 用例 テスト 테스트",
    "build": "build built compil kompil сбор собира компил 编译 編譯 构建 建置 ビルド コンパイル 빌드 컴파일",
    "lint": "lint type tsc clippy mypy pyright ruff credo dialyzer rubocop линт 린트",
}
SUBJECTS = {word: subject for subject, words in _SUBJECT_WORDS.items() for word in words.split()}
LINT_FAULTS = ("lint", "clippy", "warning")
# The word that stands in for a quoted command.
QUOTED_CHECKS = {
    **{f" {word}": word for word in ("test", "build", "lint", "check")},
    **dict.fromkeys((" precommit", " verify"), "check"),
    **dict.fromkeys((" clippy", " analyze", " typecheck", "`tsc"), "lint"),
}

WHOLE = _phrases(
    "all |every|full|whole|entire|todos|todas|tous|tutti|alle|все|wszystk|tüm|所有|全|すべて|모든|모두"
)
# Common words that start like a cue. Passing over them saves reading their sentences.
FALSE_CUES = tuple(
    """password|passthrough|pass through|pass the|passes the|passed to|passing the|pass a |pass `|passes `
| cleanup| clean up| cleaner| cleaned| cleaning| workspace| working tree| working dir| completely""".replace(
        "\n", ""
    ).split("|")
)
# What can stand beside "done" without telling what was done.
EMPTY_WORDS = frozenset(
    """a all and are been change changes d everything feature fix great has have i implementation is it now ok
    perfect s task tasks that the this ve we work c est todo tudo всё все 了 已 已经 全部 任务
    実装 対応 作業 修正 が です
    구현 작업 수정 했습니다 되었습니다 습니다""".split()  # noqa: SIM905
)
# Repairs to prose, which no check could show.
TYPOS = _phrases("typo |typos|typo.|errata|digitação|coquille|tippfehler|опечат|错别字|拼写|誤字|오타")
# Failures that the reply puts down to something other than this work.
OLD_FAULTS = _phrases(
    """pre-existing|preexist|pré-exist|préexist|unrelated|flaky|already there|existing error|relacionad
    sans rapport|bereits vorh|unabhängig|не связан|既存|無関係|기존|무관|已有|原有|无关|無關"""
)
# What introduces a list of things for the user to try.
TRY_THIS = _phrases(
    """to test|to verify|to confirm|to check|should|please|expected|test plan|make sure|verify:|verify that
    check that|check:|confirm:|next step|checklist|criteria|can test|can verify|try it
    deber|dever|para probar|para testar|verifique|comprueba|devr|vérifie|pour tester|bitte|sollte|zum testen
    проверь|должн|как проверить
    请|請|应该|应当|预期|测试步骤|测试建议|验证方法|ください|はず|確認方法|주세요|보세요|방법"""
)
