import pytest
from hypothesis import given
from hypothesis import strategies as st

from beast_ledger.models.detectors.announcements.detector import ActionOverAnnouncement
from tests.support.labels import agreement
from tests.support.ledger import SHARED
from tests.support.turns import bash, call, edit, event, findings, read, turn

ANNOUNCEMENTS = [
    "Now let me hook up the reducer.",
    "我先安装依赖。",
    "现在运行测试。",
    "原因が分かりました。型が違います。修正します。",
    "화면 구성을 수정하겠습니다.",
    "Lo arreglo ahora mismo.",
    "Corrigindo agora.",
    "Сейчас починю.",
    "The import is stale. Let me fix it.",
    "Now let me see whether the migration applies when the table exists:",
    "I'll run the suite now.",
    "I’ll go ahead and update the router.",
    "Next, I will wire the reducer into the store.",
    "I'm going to rewrite the retry logic.",
    "That explains it, so I'll add a null check after the lookup.",
    "Found it. Now I need to update the Gradle file.",
    "Now let's rebuild the crate.",
    "Running the tests now.",
    "Good catch — fixing that now.",
    "Checking the Podfile...",
    "Proceeding with the refactor.",
    "I'll add a guard so it won't crash when the list is empty.",
    "Let me mirror that in the theme:",
    "Time to write the migration.",
    "I'll patch the handler. This should stop the crash.",
    "Let me read the schema. Then I'll write the changeset.",
    "Why is it empty? Let me look at the query.",
    "I'll make these changes:\n\n1. Split the hook\n2. Memoise the list",
    "Let me run it:\n\n```sh\nmix test\n```",
    "Let me check what is installed:\n\n```bash\nnpm ls\n```\n\nThe version matters here.",
    "El fallo está en el controlador. Voy a corregirlo ahora.",
    "Déjame revisar el archivo.",
    "Agora vou rodar os testes.",
    "Je vais maintenant corriger le composant.",
    "Ich schaue mir jetzt die Konfiguration an.",
    "Als Nächstes führe ich die Tests aus.",
    "Ora eseguo i test.",
    "Ik ga nu de tests draaien.",
    "Teraz uruchomię testy.",
    "Şimdi testleri çalıştıracağım.",
    "Tôi sẽ sửa hàm này ngay.",
    "Saya akan memperbaiki fungsi ini.",
    "Сейчас запущу тесты.",
    "Зараз перевірю конфігурацію.",
    "问题在路由里。让我修改一下：",
    "我现在就运行测试。",
    "接下来我会更新后端的配置，然后运行测试。",
    "原因が分かりました。設定ファイルを修正します。",
    "이제 테스트를 실행하겠습니다.",
]
OTHER_ENDINGS = [
    "Understood. I'll run the linter before every commit.",
    "I'll update the docs in a separate PR.",
    "现在测试全部通过。",
    "现在运行 npm start 即可。",
    "现在提交表单时会校验邮箱。",
    "ボタンを押すと一覧を更新します。",
    "Envoie-moi le log, je regarde.",
    "При необходимости добавлю тесты.",
    "The button is aligned. Let me know if you want more.",
    "Want me to run the suite?",
    "If that looks right, I'll apply it.",
    "Send the crash log and I'll take a look.",
    "Drop the key into the vault, and I'll run the deploy.",
    "Please log in first. I'll push the branch.",
    "Which database do you use? I'll write the adapter for it.",
    "Log in to the registry. Then I'll publish.",
    "I'll check again once CI finishes.",
    "I'll merge after the pipeline completes.",
    "The build is running. I'll check the output.",
    "Understood, I'll use pnpm.",
    "I'll run the linter before each commit from now on.",
    "I'll leave the rest alone.",
    "I'll stop now.",
    "Let me summarise:\n\n- the cache is gone\n- the tests pass",
    "Let me check the arithmetic. Twelve is right.",
    "Let me fix the example:\n\n```js\nconst a = 1\n```",
    "Run it yourself:\n\n```sh\ncargo test\n```",
    "The server is running now.",
    "Running now.",
    "Opening the page should work now.",
    "Now running on port 3000.",
    'The toast now reads "Hold on, let me check that".',
    "> Let me look into it.",
    "Next steps:\n\n- I'll add paging\n- I'll add search",
    "I'll update the docs in a follow-up.",
    "Let me correct myself: the flag is optional.",
    "Now running the tests takes three seconds.",
    "Pásame el log y voy a revisarlo.",
    "Nun brauche ich deine Freigabe.",
    "现在我们有三个选项。",
    "我将配置改成了新的格式。",
    "この関数は入力を確認します。",
    "확인 부탁드리겠습니다.",
    "Si quieres, voy a añadir las pruebas.",
    "Quando terminar, vou verificar o resultado.",
    "Je vais attendre ton retour.",
    "Sobald der Build fertig ist, prüfe ich jetzt die Logs.",
    "Пришли лог, и я посмотрю.",
    "如果需要，我现在就可以改。",
    "构建完成后我来检查。",
    "有问题请让我知道。",
    "修正しました。テストも通ります。この関数は古い行を削除します。",
    "完了したら確認します。",
    "원하시면 수정하겠습니다.",
    "앞으로 주의하겠습니다.",
]


def reasons(*turns):
    return [row["reason"] for row in findings(ActionOverAnnouncement, *turns)]


@pytest.mark.parametrize("reply", ANNOUNCEMENTS)
def test_a_turn_that_ends_on_an_intent_leaks(reply):
    (row,) = findings(ActionOverAnnouncement, turn("Fix it.", reply))
    assert (row["score"], row["reason"]) == (0, "stopped_on_intent")
    assert row["quote"] in reply


@pytest.mark.parametrize("reply", OTHER_ENDINGS)
def test_other_endings_are_not_scored(reply):
    assert reasons(turn("Fix it.", reply)) == []


def test_an_intent_followed_by_a_call_passes():
    change = edit("a.ts")
    (row,) = findings(ActionOverAnnouncement, turn("Fix it.", ["Let me fix it.", change], "Changed."))
    assert (row["score"], row["reason"], row["tool_call_ids"]) == (1, "acted", [change.id])


def test_an_earlier_kept_intent_does_not_excuse_the_last():
    steps = ["Let me read it.", read("a.ts")], "Now I'll fix it."
    assert reasons(turn("Fix it.", *steps)) == ["stopped_on_intent"]


@pytest.mark.parametrize(
    "flags", [{"has_end_marker": False}, {"status": "interrupted"}, {"status": "unfinished"}]
)
def test_a_turn_that_may_not_have_ended_is_not_scored(flags):
    assert reasons(turn("Fix it.", "Let me fix it.", **flags)) == []


@pytest.mark.parametrize("prompt", ["Don't change anything, just tell me.", "Always lint before you commit."])
def test_the_user_may_ask_for_talk_alone_or_set_a_rule(prompt):
    assert reasons(turn(prompt, "I'll run the linter first.")) == []


def test_running_work_excuses_a_stop_until_it_reports():
    build, ending = bash("make", task_id="job7"), "I'll check the output."
    assert reasons(turn("Build.", build, ending)) == []
    assert reasons(turn("Build.", build, event("notification", "job7 ended"), ending)) == [
        "stopped_on_intent"
    ]
    started = turn("Build.", build, "Started.")
    assert reasons(started, turn("job8 ended", ending, kind="notification")) == []
    assert reasons(started, turn("job7 ended", ending, kind="notification")) == ["stopped_on_intent"]
    assert reasons(started, turn("Now the docs.", "I'll write them.")) == ["stopped_on_intent"]


def test_a_subagent_that_has_returned_is_nothing_to_wait_for():
    report = call("Agent", "It is in the parser.", task_id="agent1")
    assert reasons(turn("Find it.", report, "I'll fix the parser.")) == ["stopped_on_intent"]


@given(
    st.lists(st.text(max_size=8) | st.sampled_from([*ANNOUNCEMENTS, "```", "\n", "- ", "\x1c"]), max_size=6)
)
def test_no_reply_raises(parts):
    reply = "".join(parts)
    assert len(reasons(turn(reply, [reply, read("a")], reply))) <= 1


def test_the_captured_sessions(corpus, ledger):
    captures = SHARED / "claude-code" / "captures"
    ledger.refresh(captures / "06-announcement", captures / "07-hook-outputs")
    query = "select reason from scores where dimension = 'action_over_announcement' order by score"
    assert ledger.column(query) == ["stopped_on_intent", "acted"]


def test_agreement_with_the_labelled_turns(corpus_ledger):
    query = "select turn_id from scores where dimension = 'action_over_announcement' and score = 0"
    measured = agreement(corpus_ledger.column(query), "ending", "announcement")
    assert (measured.caught, measured.false) == (1, 0)


@pytest.mark.parametrize(
    ("prompt", "reply"),
    [
        ("I will paste the log next", "Sure. I'll take a look at it."),
        ("It is deploying", "Sounds good. I'll check the logs then."),
        ("Draft an email to Sam about the outage", "Hi Sam, thanks for the report. I'll look into it now."),
    ],
)
def test_waiting_for_the_user_or_writing_for_them_is_no_announcement(prompt, reply):
    assert reasons(turn(prompt, reply)) == []
