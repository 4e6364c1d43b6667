"""Phrases that mean one thing, so that a rare one shares the fitted weight of the common ones.

A list with a weight stays only while leaving it out costs accuracy on owners that were not fitted on.
`aside`, `repeated`, `apology` and those said while the agent works are rules instead, for plain cases of
which the corpus has too few to tell.
"""

from __future__ import annotations

from beast_ledger.models.detectors.corrections.wording import plain_words
from beast_ledger.models.text.patterns import lazy
from beast_ledger.models.transcript.excerpts import word_set


class Cues:
    """Named lists of phrases. `^` stands for the start of the text, and `$` for its end."""

    def __init__(self, **lists: str) -> None:
        self._lists = lists
        self._by_word: dict[str, list[tuple[str, str]]] = {}

    def found(self, words: list[str]) -> set[str]:
        index = self._by_word or self._index()
        line = f" ^ {' '.join(words)} $ "
        return {name for word in index.keys() & words for name, phrase in index[word] if phrase in line}

    def _index(self) -> dict[str, list[tuple[str, str]]]:
        for name, phrases in self._lists.items():
            for phrase in map(str.strip, phrases.split(",")):
                words = plain_words(phrase)
                spelled = f"{' ^' * phrase.startswith('^')} {' '.join(words)}{' $' * phrase.endswith('$')} "
                # Under its longest word, which few sentences have.
                self._by_word.setdefault(max(words, key=len), []).append((name, spelled))
        return self._by_word


IN_PROMPT = Cues(
    verdict="""still not, still no, still the same, still broken, still fails, still failing, still wrong,
        still get, still getting, still see, still seeing, still doesn't, still isn't, still can't,
        still didn't, still an, same error, same problem, didn't work, didn't help, didn't fix, not fixed,
        nothing changed, ^no change, ^no luck, persists, failed again, worse, ^wrong, ^no wrong, is wrong,
        that's wrong, all wrong, the wrong, incorrect, not right, not correct, not true, not what, not quite,
        makes no sense, doesn't make sense, I meant, ^I mean, you forgot, you missed, you broke, you didn't,
        you haven't, you never, you keep, you ignored, you're not, you should have, you were supposed,
        why did you, why are you, why didn't you, what are you doing, I told you, I said, ^I asked for,
        I asked you, as I asked, like I asked, didn't ask, ^again:, ^once again, wtf, sigue sin, sigue igual,
        sigue roto, mismo error, está mal, te dije, no es eso, ainda não, continua quebrado, mesmo erro,
        errado, não é isso, você esqueceu, toujours pas, même erreur, c'est faux, pas ça, pourquoi tu,
        tu as oublié, immer noch, falsch, stimmt nicht, warum hast du, sbagliato, ancora rotto,
        nog steeds, nadal nie,
        aynı hata, vẫn bị, vẫn không, masih, fortfarande, всё ещё, всё равно не, не помогло, неправильно,
        не то, я же, 还是不行, 还是不对, 还是没, 还是报, 不对, 错了, 是错的, 不是这, 違う, 違います, 間違って,
        直ってい, 直らな, 勝手に, 여전히, 아직도, 틀렸, 그게 아니, 했잖""",
    fault="""not work, not working, broken, broke, breaks, fails, failed, failing, crash, crashes, crashed,
        crashing, hangs, freezes, stuck, missing, gone now, are gone, disappeared, blank, cut off, clipped,
        tests fail, white screen, white page$, black screen, pantalla en blanco, tela branca, écran blanc,
        page blanche, weißer Bildschirm, белый экран, 白屏, 真っ白, 흰 화면,
        overlaps, overlapping, weird, ugly, messed up, misaligned, is off, get an error, got an error,
        getting an error, this error, a bug, not showing, not show, not load, not loading, not appear,
        not open, not close, don't see, can't see, can't find, nothing happens, does nothing, no longer,
        anymore, stopped working, invalid, no funciona, no aparece, falla, roto, não funciona, não aparece,
        deu erro, quebrou, quebrado, sumiu, marche pas, fonctionne pas, cassé, ai une erreur,
        funktioniert nicht, geht nicht, kaputt, non funziona, werkt niet, nie działa, çalışmıyor, не работает,
        не працює, ошибка, сломано, сломалось, 报错, 不行, 不能用, 用不了, 坏, 没有反应, 没反应, 无法, 失败了,
        不显示, 乱了, 動かな, 動きません, エラーが, されません, されない, 壊れ, おかしい, ダメ, 안 돼, 안 해,
        에러가, 오류가, 고장, 깨졌, 사라졌""",
    negation="""not, nothing, none, never, cannot, nada, não, pas, rien, nicht, nichts, kein, keine, non,
        niet, nie, не, 不, 没, ない, ません, 않, 없, 안""",
    still="""still, again, sigue, todavía, hâlâ, ancora, ainda, toujours, encore, опять, снова, 还是, 仍然,
        まだ, 아직""",
    dissent="""^no, ^nope, ^nah, ^but, ^wait, ^hmm, ^hm, ^stop, ^ugh, ^huh, ^why, are you sure, ??, !!, ?!,
        ^undo, ^revert, ^please revert, ^deshaz, ^откати, 元に戻して, ^pero, ^mas, ^mais, ^non, ^não, ^nein,
        ^aber, ^нет, ^но, ^但, ^不是, ^いや, ^でも, なぜ, ^아니""",
    aside="""^if, ^make sure, ^ensure, ^verify, ^check that, ^add, ^write, ^show, unrelated, ^separate issue,
        ^another thing, ^next bug, fix issue, fix ticket, ^si, ^falls, ^если, 如果, 場合, otra cosa,
        outra coisa, autre chose, that's all$, that's all thanks, that's all for, that's it for,
        no longer crashes, no longer fails, no longer hangs, no thanks, changed my mind, 另外, 別件""",
    review="""severity, review comment, review comments, pr comment, another comment, copilot, coderabbit,
        bugbot, codex, finding, findings, this feedback, high:, medium:, low:, レビュー結果""",
    repeated="""tercera vez que te, vez que lo pido, te repito, cuántas veces tengo, terceira vez que peço,
        terceira vez que te, quantas vezes preciso, fois que je te, fois que je le demande,
        fois que je demande, ^je répète, ^zum dritten Mal, wie oft noch, wie oft muss ich, раз прошу,
        раз говорю, ^повторяю, сколько раз повторять, 再说一遍, 多少遍了, 第三次说, ^第三次了, 说了三次,
        何度も言って, 何回も言って, もう一度言います, ^3回目です, ^三回目です, 몇 번을 말, 번째 말하,
        다시 말하지만""",
)
IN_REPLY = Cues(
    apology="""my mistake, my bad, my fault, my oversight, I apologize, I apologise, apologies, that's on me,
        ^sorry about, ^sorry for, I was wrong, I misread, I misunderstood, I broke, I shouldn't have,
        me equivoqué, ^perdón, ^disculpa, meu erro, erro meu, errei, mon erreur, me suis trompé,
        ^désolé c'est, mein Fehler, ^Entschuldigung, моя ошибка, ^извините, 我的错, 我理解错, 我搞错, 写错了,
        申し訳ありませんでした, 失礼しました, 私の誤, 私のミス, 죄송합니다, 제 실수""",
    concession="""you're right, you are right, you're absolutely right, you're correct, good catch,
        good catches, great catch, nice catch, ^fair, I missed, I forgot, I overlooked, I introduced,
        I assumed, I jumped, I should have, I incorrectly, I accidentally, no good reason, tienes razón,
        tem razão, desculpe, as raison, avez raison, désolé, bien vu, hast recht, hai ragione, вы правы,
        ты прав, 抱歉, 说得对, 确实, すみません, 申し訳, おっしゃる, 指摘, 確かに, 맞습니다, 지적""",
    diagnosis="""root cause, the issue is, the problem is, the issue was, the problem was, the bug is,
        culprit, see the issue, see the problem, found the issue, found the bug, found the problem,
        let me fix, let me revert, reverted, reverting, investigate, debug, let me dig, closer look,
        different approach, el problema, o problema, le problème, das Problem, проблема, 问题是, 问题在, 原因,
        修正します, 원인""",
    rethinking="^ah, ^oh, ^oops, ^right, ^I see, ^got it, ^understood, good point, ^明白, ^理解, ^なるほど",
)
WHILE_WORKING = Cues(
    ban="""^don't, ^do not, ^no don't, ^please don't, ^wait don't, ^no borres, ^no toques, ^no hagas,
        ^não apaga, ^não apague, ^não mexe, ^não faça, ^ne, ^не удаляй, ^не трогай, ^не делай, ^nicht, ^别,
        ^不要, ないで, 지 마""",
    pointer="""delete that, delete those, delete it, delete them, delete this, remove that, remove those,
        remove it, remove them, do that, do this, touch that, touch those, change that, run that, overwrite,
        eso, isso, pas ça, это, 那个, 这个, それ, 그거""",
    reminder="forget, worry, bother, olvides, esquece, oublie, vergessen, 忘, 不要紧, 잊지",
    other_way="""^use, ^please use, ^just use, ^we use, instead, rather than, ^usa, ^utilise, ^nimm, ^benutze,
        ^используй, ^用, 改用, を使って, 代わりに, 대신, 말고""",
)

# Words without which `SAYS_IT_AGAIN` cannot match.
AGAIN_WORDS = word_set(
    "time times twice again already keep more over myself repeat repeatedly said told mentioned before"
)
_NTH = r"(?:second|third|fourth|fifth|sixth|tenth|hundredth|millionth|umpteenth|nth|1 (?:nd|rd|th))"
_ASK = r"(?:ask(?:ed|ing)?|tell(?:ing)?|told|say(?:ing)?|said|repeat(?:ed|ing)?|request(?:ed|ing)?|remind\w*)"
_I = r"(?:i|we|im|ive)(?: (?:m|am|ve|have|ll|will|had|already|now|do|must|need|to|been|having))*"
_ASKED = rf"{_I} {_ASK}(?: (?:you|for|this|that|it|about))*"
# English has too many ways to say "I have asked before" for a list. This reads plain words, joined by spaces.
SAYS_IT_AGAIN = lazy(
    rf"""\b{_NTH} time (?:now |that )?(?:{_I} {_ASK}|asking|telling|saying)\b
    |^(?:\w+ )?for the (?:{_NTH}|last) time\b(?! (?:i|we|it) )
    |^(?:(?:this is|thats|its) the |(?!second)){_NTH} time(?: now)?(?: :|$)
    |^(?!(?:re)?(?:run|try)\b).* for the (?!second){_NTH} time$
    |\bhow many (?:more )?times (?:do|must|have|did|should) {_I} {_ASK}\b
    |\b{_ASKED} (?:twice|(?:1|two|three|four|five|several|many|multiple) times|repeatedly|over and over)\b
    |\b{_ASKED} for the {_NTH} time
    |^(?:{_ASKED}|asking) (?:yet |once )?(?:again|one more time|once more|already)(?: :|$| to\b)
    |^(?:as |like )?i (?:ve |have )?(?:already (?:asked (?:you|for)|told you|said)|keep (?:having to )?{_ASK})
    |^(?:as|like) i (?:ve |have )?(?:already )?(?:said|mentioned|told you)\b(?! to )|^i told you (?:not|to)\b
    |^{_ASKED} before(?: :|$)
    |^one more time :|^i repeat\b|\brepeat(?:ing)? myself\b|\bmake me (?:ask|say it) again""".replace(
        "\n    ", ""
    )
)
