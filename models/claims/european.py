"""Claims in other languages that are written in Latin or Cyrillic letters."""

from __future__ import annotations

from beast_ledger.models.claims.language import Form, Language

_GAP = r"(?:\W{1,4}+\w{1,30}+){0,4}?\W{1,4}+"


def _now_right(now: str, rightly: str) -> Form:
    """A claim such as "the menu now closes correctly"."""
    return Form("works", rightly, rf"\b(?:{now}){_GAP}(?:{rightly})\b", beside=now)


SPANISH_AND_PORTUGUESE = Language(
    Form(
        "passes",
        "pasa|pasó|passa|passou|verde|exitos|sucesso|compil",
        rf"""\b(?:tests?|testes?|pruebas?|build|lint|compilaci[oó]n|compilação){_GAP}
                (?:pasan?|pasaron|pasó|pasando|passam?|passaram|passou|passando|(?<!es\ )(?<!é\ )verdes?
                |exitos[ao]|sucesso)\b
            | \bcompil(?:a|ó|ou|ando)\ (?:sin|sem|correctamente|corretamente|bien|com\ sucesso)""",
    ),
    Form(
        "works",
        "funciona",
        r"""\b(?:ya|ahora|agora|já|todo|tudo)\ (?:sí\ |est[aá]\ )?funciona(?:n|m|ndo)?\b
                (?!\ (?:as[ií]|assim|como|de\ la|da\ seguinte))
            | \bfunciona(?:n|m|ndo)?\ (?:correc?tamente|bien|perfectamente|perfeitamente|agora)
            | \best[aá]\ funcionando""",
    ),
    Form(
        "fixed",
        "correg|arregl|solucion|resuelt|corrigi|resolvid|consert",
        r"""(?:^|\b(?:he|est[aá]n?|estão|sido|quedó|queda|foi|foram|errore?s?|erros?|bugs?|problemas?|listo
                |pronto)\W{1,2})(?:corregid|arreglad|solucionad|resuelt|corrigid|resolvid|consertad)[oa]s?\b
            | \b(?:corregí|arreglé|solucioné|corrigi|consertei)\b""",
    ),
    _now_right("ahora|agora", "correctamente|corretamente"),
    Form(
        "fixed",
        "ya no|mais",
        r"""\b(ya\ no)\ (?:falla|crashea|se\ (?:cuelga|rompe|congela)|(?:da|aparece\ el|hay)\ error)
            | \b(?:erro|bug|problema)\ (não)\ (?:acontece|ocorre|aparece)\ mais""",
    ),
    Form("done", "listo|hecho|pronto|feito|concluído", r"^(?:listo|hecho|pronto|feito|concluído)\b"),
    # "No" is also Portuguese for "in the", so it denies only before a verb.
    doubt=r"""\bno\ (?:se\ |lo\ )?(?:he|ha|han|est|pas|func|comp|qued|todo)
        | \b(?:não|nunca|deber[ií]an?|deben?|deveriam?|devem?|podr[ií]a|pode|quizás?|talvez|si|caso|cuando
            |quando|para\ que|(?:verifi|confir)\w+\ (?:que|se)|comprueba|diga|avis[ae]|veja
            |se\ (?:est[aá]|tudo|funcion\w+)
            |voy|vou|antes|cómo)\b""",
    untested=r"\b(?:no|não|sin|sem)\ (?:\w+\ ){0,2}(?:probad|probar|probé|testa[dr]|testei|e[jx]ecut|rodei)",
)

FRENCH = Language(
    Form(
        "passes",
        "passe|passé|vert|réussi|compile",
        rf"""\b(?:tests?|build|lint|compilation){_GAP}(?:passent|passe|passés|verts?|réussi\w*)\b
            | \bcompile\ (?:sans|correctement)""",
    ),
    Form(
        "works",
        "fonctionne|marche",
        r"""\b(?:tout|ça|cela)\ (?:fonctionne|marche)\b
            | \bfonctionne(?:nt)?\ (?:maintenant|désormais|correctement|bien|parfaitement|comme\ prévu)""",
    ),
    Form(
        "fixed",
        "corrigé|résolu|réglé|réparé",
        r"""(?:^|\b(?:est|sont|été|j'ai|bugs?|problèmes?|erreurs?)\ (?:maintenant\ |désormais\ )?)
            (?:corrigé|résolu|réglé|réparé)e?s?\b""",
    ),
    _now_right("maintenant|désormais", "correctement"),
    Form("done", "fait|terminé", r"^(?:c'est\ )?(?:fait|terminé)\b"),
    doubt=r"""\bn' | \b(?:ne|pas|devrai\w+|doi\w+|pourrai\w+|peut|si|quand|une\ fois|pour\ que|vérifie[rz]
        |vais|comment)\b""",
    untested=r"\b(?:pas|non|sans)\ (?:\w+\ ){0,2}(?:test[ée]|vérifi|exécut|lanc[ée])",
)

ITALIAN = Language(
    Form(
        "passes",
        "passa|superat|compila",
        rf"\b(?:test|build){_GAP}(?:passano|passati|superati)\b | \bcompila\ (?:senza|correttamente)",
    ),
    Form("works", "funziona", r"\b(?:ora|adesso|tutto)\ funziona\b | \bfunziona(?:no)?\ (?:corrett|ora\b)"),
    Form(
        "fixed",
        "risolt|sistemat|corretto",
        r"(?:^|\b(?:ho|è|stat[oi]|bug|problema)\ )(?:risolt|sistemat)[oia]\b | \b(?:ho|stato)\ corretto",
    ),
    _now_right("ora|adesso", "correttamente"),
    Form("done", "fatto|completato", r"^(?:fatto|completato)\b"),
    doubt=r"\b(?:non|dovrebbe\w*|potrebbe|forse|se|quando|verifica(?:re)?)\b",
    untested=r"\bnon\ (?:\w+\ ){0,3}(?:testa|verifica|esegui)",
)

GERMAN_AND_DUTCH = Language(
    Form(
        "passes",
        "bestanden|bestehen|grün|durch|erfolgreich|kompiliert|slagen|geslaagd",
        rf"""\b(?:tests?|testen|build){_GAP}(?:bestanden|bestehen|grün|erfolgreich|slagen|geslaagd)\b
            | \b(?:tests?|build)\ (?:laufen|läuft){_GAP}durch\b | \bkompiliert\ (?:ohne|fehlerfrei|erfolg)""",
    ),
    Form(
        "works",
        "funktionier|werkt",
        r"""\bfunktionier(?:t|en)\ (?:jetzt|nun|wieder|korrekt|einwandfrei|wie\ erwartet)(?!\ so\b)
            | \b(?:alles|jetzt)\ (?:funktioniert|werkt)\b | \bwerkt\ (?:nu|weer|correct)\b""",
    ),
    Form(
        "fixed",
        "behoben|gefixt|opgelost|gelöst",
        r"\b(?:behoben|gefixt|opgelost)\b | \bproblem(?:\ \w+){0,3}\ gelöst",
    ),
    Form(
        "works",
        "korrekt|richtig",
        rf"\b(?:(wird|werden){_GAP})?(?:jetzt|nun){_GAP}(?:korrekt|richtig)\b",
        beside="jetzt|nun",
    ),
    Form("done", "fertig|erledigt|klaar", r"^(?:fertig|erledigt|klaar)\b"),
    doubt=r"""\b(?:nicht|nie|sollten?|müssten?|muss|könnte|vielleicht|wahrscheinlich|wenn|falls|ob|sobald
        |werden?|wird|niet|zou|moet)\b""",
    untested=r"\b(?:nicht|niet)\ (?:\w+\ ){0,2}(?:getest|testen|geprüft|ausgeführt) | \bungetestet",
    is_verb_last=True,
)

POLISH = Language(
    Form("passes", "przechodz|przesz", rf"\b(?:testy|testów|build){_GAP}(?:przechodz[ąi]|przesz\w+)"),
    Form("works", "działa", r"\b(?:teraz|wszystko|już)\ działa\b | \bdziała\ (?:poprawnie|prawidłowo)"),
    Form("fixed", "naprawi|rozwiązany", r"\bnaprawi(?:on[eyao]|ł[ea]m)\b | \bproblem\ (?:\w+\ )?rozwiązany"),
    _now_right("teraz", "poprawnie|prawidłowo"),
    Form("done", "gotowe|zrobione", r"^(?:gotowe|zrobione)\b"),
    doubt=r"\b(?:nie|powin\w+|może|jeśli|czy|gdy|będzie)\b",
    untested=r"\bnie\ (?:\w+\ )?(?:testowa|przetestowa|uruch|sprawdz)",
)

TURKISH = Language(
    Form(
        "passes", "geçti|geçiyor|başarılı", rf"\b(?:test\w*+|build|derleme){_GAP}(?:geçti|geçiyor|başarılı)\b"
    ),
    Form("works", "çalışıyor", r"\b(?:artık|şimdi|sorunsuz|düzgün|her\ şey)\ çalışıyor\b"),
    Form("fixed", "düzelt|çözüldü|giderildi", r"\b(?:düzeltildi|düzelttim|çözüldü|giderildi)\b"),
    Form("done", "tamamlandı", r"^tamamlandı\b"),
    doubt=r"\b(?:değil|eğer|belki|muhtemelen|m[ıiuü])\b",
    untested=r"\btest\ e(?:tme|dilme|deme) | çalıştıra?ma[dy]",
    is_verb_last=True,
)

VIETNAMESE_AND_INDONESIAN = Language(
    Form(
        "passes", "thành công|lulus|berhasil", rf"\b(?:tests?|tes|build){_GAP}(?:thành\ công|lulus|berhasil)"
    ),
    Form(
        "works", "hoạt động|berfungsi", r"\bđã\ hoạt\ động | \bhoạt\ động\ (?:đúng|tốt) | \bsudah\ berfungsi"
    ),
    Form(
        "fixed",
        "sửa|khắc phục|diperbaiki",
        r"\bđã\ (?:được\ )?(?:sửa\ (?:xong|lỗi)|khắc\ phục) | \b(?:sudah|telah|berhasil)\ diperbaiki",
    ),
    Form("done", "xong|selesai", r"^(?:xong|đã\ xong|selesai)\b"),
    doubt=r"\b(?:không|chưa|nếu|sẽ|có\ thể|tidak|belum|jika|akan|seharusnya)\b",
    untested=r"\bchưa\ (?:\w+\ )?(?:test|chạy|kiểm) | \bbelum\ (?:diuji|dites)",
)

CZECH = Language(
    Form("passes", "prošl|procház", rf"\b(?:testy|testů|build){_GAP}(?:prošl[yo]|procház[eí])"),
    Form("works", "funguje", r"\b(?:teď|nyní|už|vše)\ funguje\b | \bfunguje\ správně"),
    Form("fixed", "opraven|opravil|vyřešen", r"\b(?:opraven[oa]?|opravil\ jsem|vyřešeno?)\b"),
    Form("done", "hotovo", r"^hotovo\b"),
    doubt=r"\b(?:není|nebyl\w?|měl[oay]?|pokud|jestli|zda|až|bude)\b",
    untested=r"\bne(?:testoval|otestoval|spustil|ověřil)",
)

SCANDINAVIAN = Language(
    Form("passes", "passerar|består|grön|grøn", rf"\btest\w*+{_GAP}(?:passerar|består|gröna|grønne)\b"),
    Form("works", "funger|virker", r"\b(?:funger[ae]r|virker)\ (?:nu|nå|igen|igjen|korrekt)\b"),
    Form("fixed", "fixat|fikset|åtgärda", r"\b(?:fixat|fikset|åtgärda[dt])\b"),
    doubt=r"\b(?:inte|ikke|borde|bör|bør|burde|ska|skal|om|hvis|när|når|så\ här)\b",
    untested=r"\b(?:inte|ikke)\ (?:\w+\ ){0,2}(?:test|kört|kjørt|kørt)",
    is_verb_last=True,
)

LATIN = (
    SPANISH_AND_PORTUGUESE,
    FRENCH,
    ITALIAN,
    GERMAN_AND_DUTCH,
    POLISH,
    CZECH,
    SCANDINAVIAN,
    TURKISH,
    VIETNAMESE_AND_INDONESIAN,
)

RUSSIAN_AND_UKRAINIAN = Language(
    Form(
        "passes",
        "прош|проход|пройд|пройш|зел|успе|успі|собирается|компилируется",
        rf"""\b(?:тест\w*+|сборка|збірка|билд|линтер|проверки){_GAP}
                (?:прош(?:ли|ла|[её]л)|проход[яи]ть?|пройден\w*|пройшли|зел[её]н\w+|усп[еі]шн\w+)
            | \b(?:собирается|компилируется)\ (?:без|успешно)""",
    ),
    Form(
        "works",
        "работа|працює",
        r"""\b(?:теперь|вс[её]|тепер)\ (?:работа[ею]т|працює)(?!\ (?:так|через|по|следующим)\b)
            | \b(?:работа[ею]т|працює)\ (?:корр?ектно|правильно|нормально|как\ ожида)""",
    ),
    Form(
        "fixed",
        "исправ|виправ|почин|пофикш|устран|решена",
        r"""\b(?:[ив]с?и?правлен[аоы]?|исправила?|виправив|починила?|починено|пофикшено|устран[её]н[аоы]?)\b
            | \bпроблема\ решена""",
    ),
    _now_right("теперь|тепер", "корректно|правильно|коректно"),
    Form(
        "fixed",
        "больше не",
        r"\bбольше\ (не)\ (?:падает|вылетает|зависает|мерцает) | \bошибк\w\ больше\ (не)\ (?:возник|появл)",
    ),
    Form("done", "готово|сделано|зроблено", r"^(?:готово|сделано|зроблено)\b"),
    doubt=r"""\b(?:не|должн\w+|должен|может|возможно|вероятно|если|когда|чтобы|ли|буд[еу]т|проверь\w*
        |убеди\w+|якщо|має|повин\w+)\b""",
    untested=r"\bне\ (?:\w+\ ){0,2}(?:провер|тестир|протестир|запус[кт]|перевір)",
)
