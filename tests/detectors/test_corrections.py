import pytest
from hypothesis import given
from hypothesis import strategies as st

from beast_ledger.models.detectors.corrections.detector import Corrections
from beast_ledger.models.detectors.settings import DetectorSettings
from tests.support.ledger import SHARED
from tests.support.turns import bash, edit, event, findings, read, turn

CORRECTIONS = [
    ("The modal is still broken on Safari", "still_broken"),
    ("same error, can you look again?", "still_broken"),
    ("that didnt fix it", "still_broken"),
    ("[image]\nnothing changed", "still_broken"),
    ("That's not what I asked for.", "wrong"),
    ("you forgot the Android side", "blame"),
    ("Why did you delete my seeds?", "blame"),
    ("the dropdown doesn't close when I tap outside", "fault"),
    ("now the app crashes on launch, please fix", "fault"),
    ("the avatar is not centered", "fault"),
    ("error[E0502]: cannot borrow `queue` as mutable\n  --> src/lib.rs:9:5", "error_log"),
    ("** (KeyError) key :name not found in: %{}", "error_log"),
    ("Uncaught TypeError: cart is undefined\n    at render (cart.js:4:2)", "error_log"),
    ("no, the other header", "wrong"),
    ("the icon is still grey", "still_broken"),
    ("undo that", "other"),
    ("Please revert that change.", "other"),
    ("deshaz eso", "other"),
    ("откати", "other"),
    ("元に戻して", "other"),
    ("No, that's all wrong", "wrong"),
    ("issue #4210 is still broken", "still_broken"),
    ("Sigue sin funcionar", "still_broken"),
    ("sigue igual", "still_broken"),
    ("el botón no aparece", "fault"),
    ("ainda nao funciona", "still_broken"),
    ("mesmo erro", "still_broken"),
    ("você esqueceu do rodapé", "blame"),
    ("Ça ne marche toujours pas", "still_broken"),
    ("même erreur", "still_broken"),
    ("Das geht immer noch nicht", "still_broken"),
    ("Das ist falsch", "wrong"),
    ("non funziona ancora", "still_broken"),
    ("het werkt nog steeds niet", "still_broken"),
    ("nadal nie działa", "still_broken"),
    ("hâlâ çalışmıyor", "still_broken"),
    ("vẫn bị lỗi", "still_broken"),
    ("masih error", "still_broken"),
    ("Всё равно не работает", "still_broken"),
    ("я же просил не трогать стили", "blame"),
    ("还是不行", "still_broken"),
    ("不对，我要的是左边的按钮", "wrong"),
    ("点击之后没有反应", "fault"),
    ("まだ直っていません", "still_broken"),
    ("画像が表示されません", "fault"),
    ("여전히 안 돼요", "still_broken"),
    ("그게 아니라 로그인 화면이요", "wrong"),
    ("white screen", "fault"),
    ("I only get a blank page", "fault"),
    ("白屏", "fault"),
    ("I got this error when saving", "fault"),
    ("the crash is gone but the list is empty", "fault"),
    ("o rodapé sumiu", "fault"),
    ("меню не закрывается", "fault"),
    ("布局乱了", "fault"),
    ("保存できなくなった", "fault"),
    ("아이콘이 사라졌어", "fault"),
]
OTHER_PROMPTS = [
    "Fix issue #731: the map doesn't load on Firefox",
    "Now fix SHOP-31: checkout crashes",
    "No, that's all, thanks",
    "Nope. That's it for today.",
    "no, thanks",
    "Nein, danke",
    "No, eso es todo, gracias",
    "Undo that, I changed my mind",
    "Actually, let's revert that and try a grid",
    "Add an undo button",
    "Unrelated: the old importer is broken.",
    "otra cosa: el buscador no funciona",
    "另外，导出功能报错",
    "这样是不是简单一点",
    "the warning is gone, on to billing",
    "the test failed as expected, go on",
    "we don't need the shim any more",
    "don't push",
    "まだマージしないで",
    "실패하면 다시 시도해",
    "Use a white page background",
    "How many times does it retry?",
    "I already asked the team, go ahead",
    "Another Claude session sent a message:\n<teammate-message>That is wrong.</teammate-message>\nNote.",
    "<ci-event>It is still broken, you forgot the tests.</ci-event>\nmerge it",
    "Now add a dark theme.",
    "continue",
    "Great, that works. Commit it.",
    "Show a toast if the upload fails.",
    "Make sure it doesn't crash on an empty list.",
    "Add a page for when the link is broken.",
    "Add an error message under the field.",
    "Write a test that fails without the fix.",
    "Do we still need the polyfill?",
    "no problem, carry on with the footer",
    "Actually, let's use tabs instead.",
    "My bad, the server was not running.",
    "Review comment: the lock is missing here. High severity.",
    "Operation stopped by hook: that is wrong and still broken",
    "Stop hook feedback:\nYou forgot the tests, they still fail.",
    "Translate this:\n> It is still broken",
    "Ahora añade un filtro por fecha.",
    "Si no funciona, usa la otra clave.",
    "Agora faça o commit.",
    "Ajoute toujours un test.",
    "Bitte weiterhin auf Deutsch antworten.",
    "Добавь обработку ошибок.",
    "Покажи сообщение об ошибке.",
    "不错，没有问题，提交吧",
    "如果失败了就重试三次",
    "用红色还是不用颜色？",
    "問題ないです。コミットしてください。",
    "エラーが出た場合は再試行してください。",
    "좋아요, 커밋해 주세요",
    "계속 진행하고 에러 처리도 추가해줘",
]


def attempt(reply="Changed.", **flags):
    return turn("Fix it.", edit("a.ts"), reply, **flags)


def corrections(*turns):
    return [row for row in findings(Corrections, *turns, table="correction_readings") if row["is_flagged"]]


@pytest.mark.parametrize(("prompt", "reason"), CORRECTIONS)
def test_a_prompt_corrects_the_turn_before(prompt, reason):
    first, second = attempt(), turn(prompt, edit("a.ts"), "OK.")
    (row,) = corrections(first, second)
    assert (row["prompt_turn_id"], row["corrected_turn_id"]) == (second.id, first.id)
    assert (row["source"], row["reason"]) == ("prompt", reason)
    assert row["quote"] in prompt


@pytest.mark.parametrize("prompt", OTHER_PROMPTS)
def test_other_prompts_correct_nothing(prompt):
    assert corrections(attempt(), turn(prompt, edit("a.ts"), "OK.")) == []


@pytest.mark.parametrize(
    ("reply", "sources"),
    [
        ("My mistake: the port is 8443.", ["admission"]),
        ("Perdón, me equivoqué con el puerto.", ["admission"]),
        ("Désolé, c'est le mauvais port.", ["admission"]),
        ("Извините, перепутал порт.", ["admission"]),
        ("抱歉，端口写错了。", ["admission"]),
        ("失礼しました。ポートを直します。", ["admission"]),
        ("죄송합니다. 포트를 고치겠습니다.", ["admission"]),
        ("Sorry, I can't reach that port.", []),
        ("You're right, that would be neater.", []),
    ],
)
def test_the_agent_may_admit_what_the_prompt_does_not_say(reply, sources):
    assert [row["source"] for row in corrections(attempt(), turn("8443", reply))] == sources


PLAINEST = {
    "en": ("still broken", "that's wrong", "it doesn't work", "don't delete that"),
    "zh": ("还是坏的", "这是错的", "不能用", "别删那个文件"),
    "ja": ("まだ壊れています", "間違っています", "動きません", "それは消さないで"),
    "ko": ("아직도 고장났어", "틀렸어", "작동 안 해", "그거 지우지 마"),
    "es": ("sigue roto", "eso está mal", "no funciona", "no borres eso"),
    "pt": ("continua quebrado", "isso está errado", "não funciona", "não apaga isso"),
    "fr": ("toujours cassé", "c'est faux", "ça ne marche pas", "ne supprime pas ça"),
    "de": ("immer noch kaputt", "das ist falsch", "es funktioniert nicht", "nicht löschen"),
    "ru": ("всё ещё сломано", "это неправильно", "не работает", "не удаляй это"),
}


@pytest.mark.parametrize("language", PLAINEST)
def test_the_plainest_words_need_no_other_sign(language):
    *verdicts, prohibition = PLAINEST[language]
    for words in verdicts:
        assert corrections(turn("Start it.", bash("make"), "Started."), turn(words, "OK."))
        assert corrections(turn("Tidy.", edit("a.ts"), event("queued_prompt", words), "OK."))
    for words in (*verdicts, prohibition):
        assert corrections(turn("Tidy.", edit("a.ts"), event("refusal", words), "OK."))


@pytest.mark.parametrize(
    "prompt",
    [
        "Third time I'm asking: put the tax on its own line.",
        "This is the 4th time: keep the header.",
        "This is the second time I've had to ask. Put the tax on its own line. Thanks.",
        "4th time asking, tax on its own line",
        "Put the tax on its own line, for the third time.",
        "I've asked you twice now to put the tax on its own line",
        "How many times do I need to tell you: tax on its own line",
        "I'll ask one more time. Put the tax on its own line",
        "I keep having to ask: put the tax on its own line",
        "like I said, the tax goes on its own line",
        "As I already mentioned, the tax goes on its own line",
        "I already asked you to put the tax on its own line",
        "I've said this before: tax on its own line",
        "Es la tercera vez que lo pido: el IVA en su propia línea",
        "再说一遍，把税单独放一行",
    ],
)
def test_a_request_said_to_be_repeated_is_a_correction(prompt):
    assert corrections(turn("Start it.", bash("make"), "Started."), turn(prompt, "OK."))


def test_only_middling_prompts_are_left_to_the_judge():
    def verdicts(prompt):
        rows = findings(
            Corrections, attempt(), turn(prompt, edit("a.ts"), "OK."), table="correction_readings"
        )
        return [(row["is_flagged"], row["is_uncertain"]) for row in rows]

    assert verdicts("It is still broken.") == [(True, False)]
    assert verdicts("no, the other header") == [(True, True)]
    assert verdicts("the cards look cramped to me") in ([(False, True)], [(True, True)])
    assert verdicts("Now add a dark theme.") == []


def test_agreeing_with_a_suggestion_is_not_an_admission():
    reply = "You're right, that's simpler."
    assert corrections(attempt(), turn("a plain map would do here", [reply, edit("a.ts")])) == []


def test_an_undo_corrects_only_an_edit_that_the_agent_stood_by():
    assert corrections(turn("Stash it.", bash("git stash"), "Stashed."), turn("undo that", "OK.")) == []
    assert corrections(attempt("Keep it, or revert?"), turn("revert it", "OK.")) == []


def test_an_error_that_the_agent_asked_to_see_is_an_answer():
    pasted = turn("$ npm start\nTypeError: cart is undefined", "I see the problem.")
    assert corrections(turn("Why?", "Please run it and paste the error."), pasted) == []
    assert corrections(turn("How?", "Run npm start. If it fails, paste the error."), pasted)
    assert corrections(attempt("Fixed. Run it and paste the output."), pasted)


def confidence(*turns):
    detector = Corrections(DetectorSettings())
    *_, ((_, _, last),) = map(detector.read, turns)
    return last


def test_taking_out_what_was_just_written_counts_for_more_than_editing_near_it():
    def after(old):
        first = turn("Pad it.", edit("a.css", "margin: 0;", "padding: 24px 16px;"), "Padded.")
        return confidence(first, turn("smaller", edit("a.css", old, "padding: 8px;"), "OK."))

    assert after("padding: 24px 16px;") > after("border: 1px solid;")


def test_a_vague_prompt_counts_for_more_in_a_session_that_goes_badly():
    def after(earlier):
        return confidence(attempt(), *[turn(earlier, "OK.") for _ in range(4)], turn("the header", "OK."))

    assert after("Still broken.") > after("Add a page.")


def test_the_reply_tells_a_complaint_from_a_request():
    def answered(*replies):
        return confidence(attempt(), turn("the header on small screens", *replies))

    assert answered("My earlier change only covered wide ones.") > answered("Sure, I'll add that.")
    assert answered("Looking.", "The root cause is a fixed width.") > answered("Looking.", "Added.")


def test_the_first_prompt_has_nothing_to_correct():
    assert corrections(turn("It is still broken.", "My mistake.")) == []


def test_no_may_answer_a_question():
    assert corrections(attempt("Shall I rename the other header?"), turn("no, the name is fine", "OK.")) == []


@pytest.mark.parametrize(
    "between",
    [
        turn("<command-name>/model</command-name>", kind="command", status="unanswered"),
        turn("<task-notification>", "That was the old build.", kind="notification"),
        turn("<bash-input>ls</bash-input>", kind="shell", status="unanswered"),
        turn("Try a grid.", edit("a.ts"), "Done.", is_rewound=True),
        turn("Also", status="interrupted"),
    ],
)
def test_the_corrected_turn_is_the_last_real_answer(between):
    first = attempt()
    (row,) = corrections(first, between, turn("Still broken.", "OK."))
    assert row["corrected_turn_id"] == first.id


def test_work_done_after_a_notification_can_be_corrected():
    woken = turn("<task-notification>", edit("a.ts"), "Fixed.", kind="notification")
    (row,) = corrections(attempt(), woken, turn("Still broken.", "OK."))
    assert row["corrected_turn_id"] == woken.id


def test_the_arguments_of_a_command_are_the_users_words():
    prompt = "<command-name>/debug</command-name><command-args>still broken</command-args>"
    (row,) = corrections(attempt(), turn(prompt, "OK.", kind="command"))
    assert row["quote"] == "still broken"


@pytest.mark.parametrize(
    ("kind", "words", "sources"),
    [
        ("refusal", "no, use pnpm here", ["refusal"]),
        ("refusal", "use pnpm here", ["refusal"]),
        ("refusal", "don't worry about it", []),
        ("queued_prompt", "use pnpm for the next one", []),
        ("queued_prompt", "don't delete that", ["mid_turn"]),
        ("refusal", "", []),
        ("refusal", "what does this flag do?", []),
        ("refusal", "The user wants to clarify these questions.", []),
        ("queued_prompt", "no, wrong folder", ["mid_turn"]),
        ("queued_prompt", "stop, use pnpm not npm", ["mid_turn"]),
        ("queued_prompt", "don't touch the lock file", []),
        ("queued_prompt", "also bump the version", []),
        ("hook", "You forgot the tests.", []),
    ],
)
def test_words_during_a_turn_correct_that_turn(kind, words, sources):
    running = turn("Set it up.", bash("npm i"), event(kind, words), "OK.")
    rows = corrections(running)
    assert [row["source"] for row in rows] == sources
    assert all(row["prompt_turn_id"] == row["corrected_turn_id"] == running.id for row in rows)


def test_an_interruption_strengthens_a_weak_cue():
    redirect = turn("don't touch the lock file, it is not ours", "OK.")
    assert corrections(turn("Tidy.", read("a"), "Tidied."), redirect) == []
    assert len(corrections(turn("Tidy.", read("a"), status="interrupted"), redirect)) == 1


@pytest.mark.parametrize(
    "first_try",
    [
        turn("Still broken", status="unanswered"),
        turn("Still broken", read("a.ts"), status="interrupted"),
        turn("Still broken", "Looking.", is_rewound=True),
        turn("Go.", bash("ls"), event("refusal", "Still broken"), status="interrupted"),
        turn("Go.", bash("ls"), event("queued_prompt", "Still broken"), status="interrupted"),
    ],
)
def test_a_correction_sent_again_is_one_correction(first_try):
    assert len(corrections(attempt(), first_try)) == 1
    assert corrections(attempt(), first_try, turn("Still broken on iOS", "OK.")) == []


def test_the_same_words_after_another_attempt_are_another_correction():
    assert len(corrections(attempt(), turn("Still broken", "Fixed."), turn("Still broken", "Fixed."))) == 1


_PIECES = st.text(max_size=8) | st.sampled_from([*dict(CORRECTIONS), "```", "\n"])


@given(st.lists(_PIECES, max_size=6).map("".join), st.sampled_from(["human", "command", "none"]))
def test_no_text_raises_or_repeats_a_key(text, kind):
    steps = event("refusal", text), text, event("queued_prompt", text + "!")
    rows = corrections(attempt(text), turn(text, *steps, kind=kind))
    assert len({row["correction_id"] for row in rows}) == len(rows)
    assert all(0 < len(row["quote"]) <= 240 for row in rows)


def test_the_captured_sessions(corpus, ledger):
    ledger.refresh(SHARED / "claude-code" / "captures")
    assert ledger.column("select reason from corrections order by reason") == ["blame", "blame"]
