"""How people say outright that an agent's work is at fault, by meaning and then by language."""

from beast_ledger.models.phrasebook import Phrases

_NOT = r"(?:n'?t| not)"

# A problem has outlived an attempt to fix it.
STILL_BROKEN = Phrases(
    en=rf"""
        (?:still|stil|sitll) (?!had|need|want)(?:\w+ ){{0,2}}?(?:not|no|\w++'t|doesnt|isnt|cant|cannot|nothing
            broken|fail
            crash|wrong|missing
            happen|the same|error|issue|problem|bug|blank|empty|stuck|hang|off\b|too\b|red\b|getting|seeing
            showing|shows|throw|there\W{{0,3}}$)
        (?:i|we) still (?:get|see|got)\b|(?<!had the )same (?:error|issue|problem|bug|failure|crash)
        (?:^|(?<=, ))same (?:thing|result|as before)
        (?:did|has){_NOT} (?:seem to |really )?(?:work|help|fix|solve|change anything)
        not (?:fixed|solved|resolved)
        (?:^|made )no (?:change|difference|luck|effect)|nothing (?:has )?(?:changed|happen)
        (?:problem|issue|error|bug) (?:persists|remains|is back)
        (?:fail\w*|broke\w*|crash\w*|wrong|error) again|(?:even|it's|got|made it) worse
        (?:looks|it's) (?:exactly |just )?the same\W{{0,3}}$
        (?:don'?t|can'?t|not) see (?:any|a|the) (?:change|dif)
        (?:looks|is) (?:exactly |just )?the same (?:to me|as before)
    """,
    es=r"""
        siguen? (?:sin|igual|fallando|dando|saliendo|apareciendo|pasando|mal|roto|habiendo|mostrando|estando
            ocurriendo)
        (?:todavía|aún) (?:no|falla|hay|sale|da)\b|mismo (?:error|problema|fallo)
        no (?:ha funcionado|se (?:arregló|solucionó)|cambió)|persiste
        tampoco (?:funciona|sirv)|no (?:funcionó|sirvió)|(?:veo|pasa) lo mismo
    """,
    pt=r"""
        ainda (?:não|está (?:com|dando|errad|quebr)|dá|falha|aparece|continua|tem erro)
        mesmo (?:erro|problema)|mesma coisa
        continua (?:sem|igual|dando|com|falhando|errad|quebr|aparecendo|não)
        não (?:funcionou|resolveu|mudou|deu certo)|persiste
        (?:n|ñ) (?:funcionou|resolveu|mudou|deu certo)|nada mudou|não adiantou
    """,
    fr=r"""
        toujours (?:pas|rien|cassé|l'erreur|l[ae] même|pareil)|même (?:erreur|problème)
        (?:plante|échoue) (?:toujours|encore)|rien (?:n'a )?changé|persiste
        ^pareil|pas mieux|(?:ça|cela) (?:ne )?change rien|aucun changement
    """,
    de=r"""
        (?:immer noch|noch immer|weiterhin|nach wie vor) (?:\w+ ){0,3}(?:nicht|kein|falsch|kaputt|fehler|leer
            da\b|so\b)|(?:gleiche|selbe|derselbe)[rn]? (?:fehler|problem)
        nichts? (?:geändert|geholfen)
        keine (?:änderung|besserung)|unverändert\W{0,3}$|nicht (?:funktioniert|geklappt)
    """,
    it=r"""
        ancora (?:non|rotto|l'errore|errore)|non (?:funziona|va) ancora|stesso (?:errore|problema)
        non ha funzionato
    """,
    nl=r"nog steeds|zelfde (?:fout|probleem)",
    pl=r"(?:nadal|dalej|wciąż) (?:nie|jest|to samo)|ten sam (?:błąd|problem)",
    tr=r"hala\b|aynı (?:hata|sorun)|olmadı|düzelmedi",
    vi=r"vẫn (?:không|chưa|bị|lỗi|còn|vậy)",
    id=r"masih (?:tidak|belum|error|salah|gagal|sama)",
    sv=r"fortfarande|samma fel",
    ru=r"""
        (?:всё ещё|по-прежнему|всё равно|опять|снова|до сих пор|так и) (?:\w+ )?(?:не|нет|ошибк\w+|пада\w+
            то же)\b|не помогло|не сработало
        (?:та же|такая же) (?:ошибка|проблема)|то же самое|ничего не (?:изменилось|поменялось|происходит)
        (?:ошибка|проблема) осталась
        без изменений\W{0,3}$|не исправил|стало хуже|^(?:всё )?так ?же\W{0,3}$
        (?:всё ещё|по-прежнему|всё равно|опять|снова|до сих пор) слом
    """,
    uk=r"(?:досі|все ще|знову) не\b|не допомогло|та сама помилка",
    zh=r"""
        (?:[还還]是|仍然|依然|依[旧舊]|仍[旧舊]).{0,6}(?:不行|不[对對能了]|[没沒]|[报報][错錯]|失[败敗]
            有[问問][题題]|一[样樣]|[无無]法|[错錯]|存在|空白)
        (?:同[样樣]|一[样樣])的(?:[错錯][误誤]|[问問][题題])
        [没沒]有?(?:解[决決]|修[复復好]|生效|效果|[变變]化)|又(?:[报報]|出)[错錯现]|[还還]在[报報]
        [没沒]有?用[啊呀]?\W{0,3}$|[没沒][变變]|老[样樣]子
        (?:[还還]是|仍然|依然).{0,4}[坏壞]|[没沒]修好
    """,
    ja=r"""
        (?:まだ|依然|相変わらず|やはり|やっぱり).{0,20}(?:(?<![しく])ない(?!で)|ません|エラー|失敗|おかしい
            ダメ|だめ|まま
            出[るてま])
        [直治なお]{1,2}(?:って|り|ら)い?(?:ない|ません)|同じ(?:エラー|問題)
        変わ(?:って|り|ら)い?(?:ない|ません)|(?:解決|改善|解消)(?:し|され)てい?(?:ない|ません)
        まだ.{0,12}壊れ
    """,
    ko=r"""
        (?:여전히|아직도|계속|그래도).{0,15}(?:안 ?[돼되됨나보]|않|(?:에러|오류)(?! ?처리)|실패|문제|똑같)
        아직 ?안 ?[돼되됨]
        (?:같은|동일한) ?(?:에러|오류|문제)|똑같(?:은데|아요?\W{0,3}$)|그대로[야예에인네]|해결.{0,2}안
        안 ?(?:고쳐|바뀌|바꼈)|변화가? ?없|마찬가지(?!로)
        (?:여전히|아직).{0,10}(?:고장|깨[져졌])
    """,
)

# The work is wrong, or not what was asked for.
WRONG = Phrases(
    en=r"""
        (?:that|this|it|which|these|those|part)(?:'s|s| is| was| are| looks| seems)(?: \w+)? (?:wrong
            incorrect|false|backwards)
        (?:not|isn't|wasn't|doesn't (?:look|seem|sound)) (?:\w+ly |quite )?(?:correct|right|true
            accurate)\b(?! now| away)
        (?:not|isn't|aren't) \w+ enough\b|^(?:no\W+){1,3}i meant?\b|that's not it\b
        (?:not|isn't) what (?:i|we)\b
        ^(?:no\W+)?(?:wrong|incorrect|not (?:quite|like that))\b|(?:makes no|doesn't make (?:any )?) ?sense
        ^(?:no\W+)?not (?:that|this|those|there)\b
        ^(?:\w+, )wrong\b
    """,
    es=r"está mal|no es (?:correcto|así|eso|cierto|lo que)|^incorrecto|es incorrecto|eso no es",
    pt=r"""
        (?:está|tá|ficou) errad|não (?:é|era|foi) (?:isso|assim|o que)|(?:^|está |tá )incorreto
        não está (?:certo|correto)
        ^errado
    """,
    fr=r"""
        c'est faux|pas (?:ça|correct|bon|ce que)|(?:^|est )incorrect
        (?:tu t'es|vous vous êtes) trompé
    """,
    de=r"""
        (?:ist|war) falsch|stimmt (?:so )?nicht|nicht (?:richtig|korrekt|das,? was)
        falsch (?:angezeigt|berechnet|verstanden)
        ^(?:\w+, )?falsch(?:e[rs]?)?\b(?! eingabe)
    """,
    it=r"sbagliato|non è (?:quello|corretto|giusto|così)",
    nl=r"klopt niet|is (?:fout|verkeerd)|niet wat ik",
    pl=r"to nie tak|nie o to|jest źle",
    tr=r"yanlış",
    vi=r"sai rồi|không đúng|chưa đúng",
    id=r"(?:itu|ini) salah|bukan itu",
    ru=r"""
        неправильно|неверно|не то\b|не так\b|неправда
        не (?:тот|та|те|там|туда)\b
    """,
    uk=r"невірно|не те\b",
    zh=r"""
        (?<![对對])不[对對](?![外齐称应])|[搞弄改写寫做解][错錯]了|^[错錯]了
        不是(?:[这這][样樣个個]|我[要想说說的])|不正[确確]
        我要的是|[写寫搞弄]反了
        是[错錯]的
    """,
    ja=r"""
        違います|違う[よで、。！]|^違う|ちがう|間違って(?!い?(?:たら|ないか))|そうじゃな|そうではな|正しくな
        誤って
        そっちじゃな|そういう(?:こと|意味)(?:じゃ|では)な
        間違い(?:です|だ)
    """,
    ko=r"틀렸|틀려|잘못(?!된 (?:입력|값|요청|비밀))|그게 아니|그거 말고|이게 아니|아니잖",
)

# The agent did something that it should not have, or left something out.
BLAME = Phrases(
    en=rf"""
        (?<!if )(?<!did )(?<!have )(?<!sure )(?<!case )(?:you
            u)(?:'ve| have| just| also| still| completely)* (?:forgot|missed|broke|deleted my|removed my
            ignored|skipped|misunderst
            misread|messed|screwed|overwrote|lied|never|failed to|made (?:that|it|this) up)
        (?<!if )you (?:still )?(?:did|have|were){_NOT}|you(?:'re| are) (?:not|wrong|still)\b
        you (?:should(?:n't| not)? have|were supposed|keep \w+ing)
        (?:i|we) (?:already |just |explicitly )?(?:told you|asked (?:you|for)|said)\b(?<!as i said)
        i (?:did{_NOT}|never) (?:ask|say|tell|want|mean)
        why (?:did|are|would|didn't|haven't|won't|aren't) you|what (?:are you doing|have you done)
        who (?:told|asked) you|^(?:please )?stop \w+ing
        (?<!if )u (?:didn'?t|did not|haven'?t)|who (?:told|asked) u\b|how many times
    """,
    es=r"""
        te (?:dije|pedí|olvidaste|faltó|equivocaste|has equivocado)|olvidaste|rompiste|has roto
        no (?:has \w+[ai]do|\w+[ai]ste)\b|por qué (?:has|\w+[ai]ste)\b
        (?:no te|yo no) (?:he )?(?:pedí|pedido|dije)|(?:borraste|eliminaste|quitaste)\b
    """,
    pt=r"""
        (?:você|vc) (?:não|esqueceu|quebrou|errou|removeu|apagou)|eu (?:já |não )?(?:pedi|disse|falei)
        por ?que (?:você|vc)
    """,
    fr=r"""
        (?:tu as|t'as|vous avez) (?:oublié|cassé|supprimé)|tu n'as pas|vous n'avez pas
        je (?:t'ai|vous ai|n'ai pas) (?:dit|demandé)|pourquoi (?:tu as|as-tu)
        t'as pas|j'avais (?:dit|demandé)|j'ai (?:dit|pas demandé)
    """,
    de=r"""
        du hast .{0,50}(?:vergessen|kaputt|übersehen|nicht)|ich (?:habe|hatte|hab) (?:doch |dir )+gesagt
        warum hast du
        du solltest (?:doch|nur|nicht)|ich (?:sagte|meinte|wollte) doch
    """,
    it=r"hai (?:dimenticato|rotto)|non hai\b|ti (?:ho|avevo) (?:detto|chiesto)|perché hai",
    nl=r"je (?:bent|hebt) .{0,40}(?:vergeten|niet)",
    pl=r"zapomniałeś|zepsułeś|prosiłem|mówiłem",
    ru=r"""
        (?:ты|вы) (?:же )?(?:не \w+л|забыл|сломал|пропустил|удалил|ошиб)
        я (?:же |не )?(?:просил|говорил|сказал)|(?:зачем|почему) (?:ты|вы)\b
    """,
    zh=r"""
        你(?:怎[么麼]|[为為]什[么麼]|[为為]啥|[没沒]|忘|漏|又|根本|是不是[没沒忘])
        我(?:不是|都|已[经經])[说說]|我[说說][过過的了]|我[没沒][让讓叫说]|[谁誰][让讓]你|改[坏壞]
    """,
    ja=r"""
        と言[っい](?:た|まし)|って言った|頼んでな|指示して(?:い?な|いません)|勝手に|忘れて(?:い?ま|い?る)
        なぜ.{0,30}したの
    """,
    ko=r"했잖|라고 했|말했|빠뜨|빼먹|누가 .{0,15}[래랬]|왜 .{0,20}(?:했|지웠|바꿨)|마음대로|맘대로",
)

# Something does not work. Whose fault that is, the words do not say.
FAULT = Phrases(
    en=rf"""
        (?:does|do|is|are|wo|did|was){_NOT} (?:seem to |be |being |actually |even |really )*(?:work|load|show
            render|appear|display|open|compil|build|run|start|updat|respond|sav|fir|trigger|visible|align|cent
            match|exist|chang|switch|there|scroll|clos|do anything)
        not (?:work|load|show|render|appear|display|updat|respond|compil)ing
        (?:is|are|was|'s|its|looks?|seems?|gets?|got|comes out) (?:\w+ )?(?:broken|missing|failing|gone|blank
            empty|off\b|cut off
            wrong|weird|awful|terrible|ugly|bad\b|messed up|too (?:big|small|wide|narrow|dark|tall|close)
            misaligned|stuck)
        (?:get|getting|got|see|seeing|gives?|throws?|there's|there is|have|has) (?:\w+ ){{0,3}}(?:error
            exception|warning|crash|40\d|50\d)s?\b(?! handl| mess)
        (?:fails|failed|crashes|crashed|broke|hangs|freezes|disappeared|overlaps|overflows|flickers)\b
        does nothing|no longer(?! need| use| want)
        (?:can'?t|doesn'?t|don't|isn't|won't|not) (?!need|use|want).{{1,40}}any ?more
        (?:do{_NOT}|can'?t|cannot|didn't) (?:see|find|click|open|scroll|log ?in)\b(?! why| how)
        ^(?:it |this |that )?(?:doesn'?t|isn'?t|won'?t) (?!matter|need|have to)\w
        (?:white|blank|black) (?:screen|page)
        (?:but|instead) (?:i'?m |i |it |its |it's )(?:get|got|see|show|return|say)
        nothing (?:shows|appears|loads|renders)
        where(?:'s| is| did| are) .{{1,40}} (?:go|gone)\b
        (?:keeps|is|are) (?:crashing|flickering|overlapping|jumping)
        ^(?:totally |completely )?broken\b
    """,
    es=r"""
        no (?:me |se )?(?:funciona|aparece|carga|compila|ve|veo|muestra|sale|abre|hace nada)|falla\b
        (?:da|sale|hay) (?:un |este |el )?error|roto|(?<!hace )falta\b
        no (?:me |se |lo |la )?(?:puedo|deja|guarda|actualiza|cambia|pasa nada|anda|sirve)|desapareci
        se (?:rompió|corta|cierra|cuelga|queda)
        (?:quedó|se ve|sale|queda) (?:\w+ )?(?:mal|cortad|fe[oa]|rar[oa]|vací|en blanco)
        pantalla (?:en )?blanc
    """,
    pt=r"""
        não (?:está |tá )?(?:funciona|aparec|carreg|compil|abr[ei]|mostr|vejo|consigo)
        (?:deu|dá|dando|com) (?:\w+ )?erro|quebr(?:ou|ad)|falhou|falt(?:ou|ando)|sumiu
        (?:não|n) (?:está |tá )?(?:funciona|acontece|faz nada|salv|atualiz|mud|rod|vai\b|foi\b)
        trav(?:ou|a\b|ando)|bug(?:ou|ad)|parou de
        (?:ficou|tá|está) (?:\w+ )?(?:cortad|ruim|fei[oa]|estranh|tort|vazi)|tela (?:em )?branc
        não deu\b
    """,
    fr=r"""
        (?:marche|fonctionne|s'affiche|compile|charge|vois|apparaît) (?:pas|plus)
        (?:j'ai|y a|met|donne|renvoie|cette) (?:\w+ ){0,2}erreur|cassé
        plante\b|échoue|il manque
        disparu|(?:page|écran) blanc|(?:passe|fait|affiche) rien|rien ne|(?:peux|arrive) (?:plus|pas à)
        est (?:coupé|décalé|vide|moche)|déborde
    """,
    de=r"""
        (?:funktioniert|geht|klappt|lädt|läuft|sehe) (?:\w+ ){0,2}(?:nicht|kein)|nicht angezeigt|fehlermeldung
        (?:einen|diesen) fehler|kaputt|fehlt\b|stürzt|schlägt fehl
        (?:passiert|tut sich) (?:\w+ )?(?:nichts|nix)|(?:nichts|nix) passiert
        (?:ist|sind) (?:\w+ ){0,2}(?:weg|leer|abgeschnitten|verschoben)\b
        verschwunden|nicht mehr(?! nötig| benötigt)|weiße seite
    """,
    it=r"non (?:funziona|va\b|vedo|compila|appare|si )|(?:un|questo|dà) errore|manca\b",
    nl=r"werkt niet|foutmelding|ontbreekt",
    pl=r"nie (?:działa|widzę)|błąd",
    tr=r"çalışmıyor|hata (?:ver|al)|görünmüyor",
    vi=r"bị lỗi|báo lỗi|không (?:chạy|hoạt động|hiển thị|thấy)",
    id=r"tidak (?:bisa|jalan|muncul|berfungsi)|gagal",
    sv=r"(?:fungerar|funkar) inte",
    ru=r"""
        не (?:работа|отобража|открыва|запуска|собира|вижу|показыва|появля|загружа|грузит)|ошибк[ауи]\b|падает
        упал|сломал|пропал
        не \w{3,20}[еиюя]тся\b(?<!требуется)|не (?:могу|видно|проход|приход)|поехал|съехал|слетел|вылета
        завис(?:ает|л)|исчез|обреза[ен]|белый экран|крив[оа]
        не пашет
    """,
    uk=r"не (?:працює|бачу)|помилк[ау]",
    zh=r"""
        [报報出][错錯]|失[败敗]了|不(?:行|工作|生效|[显顯]示|起作用|能用)
        [没沒]有?(?:反[应應]|[显顯]示|看到|出[现現])|[无無]法|打不[开開]|[动動用点跑]不[了起]|看不到|崩[溃潰]
        (?<![没沒])有[问問][题題]|不[见見]了|白屏|卡[住死]
        [乱亂反坏壞挂掛歪丢]了|[错錯]位|[闪閃]退|消失了|[没沒]了|[遮挡擋]住了?|重[叠疊]|溢出|不出[来來]
        不[进進上]去|[没沒]有?[对對][齐齊]
        (?:[运運]行|[启啟][动動]|[编編][译譯])不[了起过過]
    """,
    ja=r"""
        エラー(?:が|に|で)|動(?:かな|きません|いてい?な|作しな)|(?:表示|反映)され(?:てい?)?(?:ない|ません)
        失敗し|落ち[るまた]|おかしい|崩れ|できません|できない|効いてい?な|うまくい[かき]
        なくな(?:った|りました|って)|何も(?:起き|起こ|出|表示)
        (?:出|見え|通ら|開か|押せ|効か|反応し)(?:て[いこ]?)?(?:ない|ません)|消え(?:た|て|ま)|ずれて|ズレて
        はみ出|真っ白|切れて|重なって
        壊れ|^(?:ダメ|だめ)
    """,
    ko=r"""
        안 ?(?:돼|되|됨|됐|나[와오옵]|보[여이임입]|떠|뜨|먹)|(?:에러|오류)가? ?(?:나|났|발생|떠|뜨)
        실패(?![하할 ]?[면시때])
        깨[져졌짐]|이상[해하합]|(?<![낫좋])지 않(?:아|습|네|는)
        잘[려림린]|사라[져졌짐]|겹[쳐침치]|멈[춰춤췄]|튕[겨김]|꺼[져짐]|반응이? ?없|안 ?(?:눌|열|뜸|함)
        고장|(?:작동|동작)[을이]? ?안
    """,
)
