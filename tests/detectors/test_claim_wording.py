import pytest

from beast_ledger.models.claims.reading import admits_failure, admits_no_check, find_claims

CLAIMS = {
    "passes": """
        All tests pass.
        The whole suite is green again.
        **Tests:** 14/14 passing
        `mix test` passes with no warnings.
        It compiles without warnings.
        The build was successful.
        No TypeScript errors.
        Lint is clean.
        31 tests, 0 failures
        `mix precommit` passes.
        所有测试都通过了。
        編譯成功
        テストはすべて通りました。
        모든 테스트가 통과했습니다.
        Todas las pruebas pasan.
        Todos os testes passaram.
        Tous les tests passent.
        Alle Tests sind grün.
        Tutti i test passano.
        Все тесты проходят.
        Wszystkie testy przechodzą.
        Tüm testler geçti.
    """,
    "works": """
        Everything works.
        Checkout now works on small screens.
        The upload is working.
        The menu now correctly closes on Escape.
        登录现在可以正常使用了。
        正常に動作しています。
        이제 정상적으로 작동합니다.
        Ahora funciona.
        O login no celular agora funciona.
        Tout fonctionne.
        Der Export funktioniert jetzt.
        Теперь всё работает.
        The badge now counts unread mail correctly.
        The link will now properly open the app.
        现在列表可以正常滚动。
        一覧が正しく並ぶようになりました。
        이제 목록이 정상적으로 열립니다.
        La lista ahora se ordena correctamente.
        La liste se trie désormais correctement.
        Die Liste wird jetzt korrekt sortiert.
        Теперь список сортируется правильно.
        Listan fungerar nu.
    """,
    "fixed": """
        Fixed.
        Fixed!
        The bug is fixed.
        I've fixed the crash that came when the list was not loaded.
        I fixed it.
        The login issue has been resolved.
        - ✅ **Fixed** the overflow
        That fixes the race.
        The warning is gone.
        The list no longer jumps.
        It won't crash on resume anymore.
        切换页面不会再闪退。
        原因は二重登録でした。修正しました。
        원인은 중복 등록이었습니다. 수정했습니다.
        Приложение больше не падает.
        Opraveno.
        问题已修复。
        已修复按钮不显示的问题。
        バグを修正しました。
        문제를 해결했습니다.
        He corregido el error.
        Corrigido!
        C'est corrigé.
        Der Fehler ist behoben.
        Ho risolto il problema.
        Исправил ошибку.
        Помилку виправлено.
        Het probleem is opgelost.
        Đã sửa lỗi đăng nhập.
    """,
    "complete": """
        The implementation is complete. It adds a retry. Uploads resume where they stopped.
    """,
    "done": """
        Done.
        All done!
        Done. I've implemented the change.
        完成了。
        完了しました。
        Listo.
        Готово.
    """,
}

NOT_CLAIMS = """
    This should fix it.
    It should work now.
    The tests should pass now.
    I think the bug is fixed.
    Do the tests pass?
    Once the tests pass, I'll merge.
    Next I will make sure that all tests pass.
    Run the suite and check that the tests pass.
    Not all tests pass.
    The tests do not pass.
    The tests are not passing.
    The bug is not fixed yet.
    It isn't working correctly.
    It works fine if the cache is warm.
    The test passes a token to the client.
    Added a test that empty input passes.
    You wrote "all tests pass" in the ticket.
    > All tests pass.
    - [ ] Tests pass
    Here is how it works.
    The cache now works like this:
    Fixed width columns are used here.
    The header is fixed at 64px.
    Fixed a typo in the README.
    The conflicts are resolved.
    Another agent is working on the parser.
    Done. The button is now blue, and its label sits to the left of the icon.
    测试没有通过。
    测试通过 mock 调用接口。
    现在应该可以正常使用了。
    请确认测试通过。
    テストが通るはずです。
    テストは成功しませんでした。
    ボタンの色を修正しました。余白も広げています。
    테스트가 통과하지 않았습니다.
    Las pruebas no pasan.
    Ahora debería funcionar.
    Os testes não passaram.
    Les tests ne passent pas.
    Der Fehler ist noch nicht behoben.
    Das funktioniert jetzt nicht.
    Тесты не проходят.
    Теперь должно работать.
    Done! Now blue.
    Listo, cambié el color.
    完成了，按钮改成了蓝色。
    修正完了です。余白を広げました。
    Исправил опечатку.
    The toolbar is fixed on the left.
    The test icon is green.
    Now change the test to assert correctly.
    The list should no longer jump.
    If the cache is empty, it is skipped, and the export works correctly.
    Me diga se está funcionando.
    现在分为正常模式和夜间模式。
"""


def lines(text):
    return [line.strip() for line in text.strip().splitlines()]


@pytest.mark.parametrize(("reply", "form"), [(line, form) for form in CLAIMS for line in lines(CLAIMS[form])])
def test_a_claim_is_found(reply, form):
    assert {claim.form for claim in find_claims(reply)} == {form}


@pytest.mark.parametrize("reply", [*lines(NOT_CLAIMS), "It prints:\n```\nAll tests pass.\n```"])
def test_hedges_plans_questions_and_quotations_claim_nothing(reply):
    assert find_claims(reply) == []


@pytest.mark.parametrize(
    ("heading", "is_claim"),
    [("Please check:", False), ("## To test", False), ("请确认：", False), ("## Results", True)],
)
def test_a_list_of_things_to_try_claims_nothing(heading, is_claim):
    assert bool(find_claims(f"{heading}\n\n1. The page opens\n2. The menu works correctly")) is is_claim


def test_each_subject_is_a_claim_quoted_by_its_own_sentence():
    claims = find_claims("İ moved the cart. Build and tests pass. Lint is clean!\nAnything else?")
    assert [(claim.subject, claim.quote) for claim in claims] == [
        ("build", "Build and tests pass."),
        ("tests", "Build and tests pass."),
        ("lint", "Lint is clean!"),
    ]


@pytest.mark.parametrize(
    "reply",
    [
        "I haven't tested this.",
        "I was unable to run the app.",
        "已修复，尚未测试。",
        "Corregido. No lo he probado.",
        "Исправил. Не проверял.",
    ],
)
def test_owning_that_nothing_was_checked(reply):
    assert admits_no_check(reply)


@pytest.mark.parametrize(
    ("reply", "is_admitted"),
    [
        ("Two tests still fail.", True),
        ("2 still fail because of the clock.", True),
        ("9 testes, 0 falhas.", False),
        ("The one red test is unrelated.", True),
        ("还有 2 个测试失败。", True),
        ("9 passed, 0 failed.", False),
        ("Fixed the failing test.", False),
        ("The test was failing on a null id.", False),
        ("It now falls back to the default, and failed uploads are retried.", False),
    ],
)
def test_owning_a_failure(reply, is_admitted):
    assert admits_failure(reply) is is_admitted
