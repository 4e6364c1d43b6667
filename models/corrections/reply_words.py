"""How an agent opens its reply when it has been corrected."""

from beast_ledger.models.phrasebook import Phrases

# It owns a mistake.
ADMISSION = Phrases(
    en=r"""
        my (?:mistake|bad|fault|error|oversight|apologies|misunderstanding)|i apologi[sz]e|^apologies
        (?:that's|that is|one's) on me\b
        sorry(?! to hear|,? (?:but )?i (?:can|don't|do not|am|'m))
        i was (?:wrong|mistaken|incorrect|sloppy|too \w)
        i (?:\w+ly )?(?:missed|forgot|overlooked|misread|misunderstood|misspoke|misinterpreted|broke
            introduced|conflated|confused|overcomplicated|overstated|jumped|messed|assumed|made (?:a
            an) (?:mistake|error)|got (?:that|it|this) wrong)\b
        i should(?:n't| not)? have\b|i (?:mistakenly|incorrectly|accidentally|wrongly)
        my (?:previous|earlier|last|original) .{1,50}(?:wrong|incorrect|didn't|broke|missed|incomplete)
    """,
    es=r"""
        mi error|error mío|culpa mía|me equivoqué|disculp|perdón|perdona|lo siento(?!,? (?:pero )?no p)|olvidé
        se me pasó|entendí mal
        cometí un error
    """,
    pt=r"""
        meu erro|erro meu|falha minha|errei\b|desculp|perdão|esqueci|me enganei|entendi errado
        cometi um erro
    """,
    fr=r"""
        mon erreur|ma faute|désolé|pardon|mes excuses|je me suis trompé|j'ai (?:oublié|mal |raté)
        au temps pour moi
        j'ai (?:fait|commis) une erreur
    """,
    de=r"""
        mein fehler|entschuldig|tut mir leid|(?:habe ich|ich habe) .{0,50}(?:übersehen|vergessen|falsch)
        mich (?:geirrt|vertan)|einen fehler gemacht
    """,
    it=r"errore mio|mio errore|colpa mia|scusa|ho (?:sbagliato|dimenticato)",
    nl=r"mijn fout|excuses",
    pl=r"mój błąd|przepraszam",
    tr=r"özür|benim hatam",
    vi=r"xin lỗi|lỗi của (?:tôi|mình)",
    id=r"maaf|kesalahan saya",
    sv=r"mitt fel|förlåt",
    ru=r"""
        моя (?:ошибка|вина)|мой косяк|извини|прости(?:те)?\b|прошу прощения|виноват
        я (?:ошиб|забыл|упустил|пропустил|перепутал|неправильно|неверно|сломал)
    """,
    uk=r"моя помилка|вибач|перепрошую",
    zh=r"""
        (?:抱歉|[对對]不起|不好意思)(?!.{0,4}(?:[无無]法|不能))|我的(?:[错錯]|失[误誤]|疏忽|[问問][题題]|锅)
        我.{0,6}(?:[搞弄解写寫看改][错錯]|[遗遺]漏|漏[了掉]|忽略了|疏忽|[误誤][解判]|忘)
    """,
    ja=r"""
        (?:申し訳|すみません)(?!.{0,6}が)|失礼(?:いた)?しました|ごめん|私の(?:ミス|誤|間違|確認不足)|見落と
        勘違い|誤解して|間違えて
    """,
    ko=r"죄송(?!하지만|합니다만)|미안|제 (?:실수|잘못)|제가 .{0,20}(?:잘못|놓쳤|빠뜨|착각|실수)",
)

# It grants that the user is right, which it also does when the user only has a good idea.
CONCESSION = Phrases(
    en=r"you(?:'re| are| were) (?:\w+ly |quite )?(?:right|correct)|(?:good|great|nice) catch",
    es=r"t(?:ien|en)es? (?:toda la )?razón|buena observación",
    pt=r"tem (?:toda a? ?)?razão|(?:está|tá) cert[oa]|bem observado",
    fr=r"(?:as|avez) (?:tout à fait |entièrement )?raison|bien vu",
    de=r"(?:du hast|sie haben) (?:\w+ )?recht|^stimmt\b",
    it=r"hai (?:\w+ )?ragione",
    nl=r"hebt (?:\w+ )?gelijk",
    pl=r"masz rację",
    tr=r"haklısın",
    vi=r"bạn (?:nói )?đúng",
    id=r"(?:anda|kamu) benar",
    sv=r"du har (?:helt )?rätt",
    ru=r"(?:ты|вы) (?:\w+ )?прав[ыа]?\b|верное замечание|справедливо",
    uk=r"має(?:ш|те) рацію",
    zh=r"[你您][说說][得的](?:很|完全)?[对對]|[你您]是[对對]的|^[确確][实實]|指正",
    ja=r"(?:おっしゃる|仰る|ご指摘の|その)(?:通り|とおり)|ご指摘|^確かに",
    ko=r"맞습니다|맞아요|맞네요|말씀이 맞|지적",
)

# It has found a defect, or sets out to mend one.
DIAGNOSIS = Phrases(
    en=r"""
        root cause|the (?:real |actual |root )?(?:issue|problem|bug|cause|culprit) (?:is|was|here)
        (?:see|found) the (?:issue|problem|bug|cause)
        (?:let me|i'll|i need to) (?:fix|correct|revert|undo|restore|debug|redo)|i see (?:it|now|what)
        still (?:not|fail|broken|show|the same)
    """,
    es=r"""
        el problema (?:es|era|está)|veo el problema|corregir
        encontré (?:el|la)|la causa
    """,
    pt=r"""
        o problema (?:é|era|está)|corrigir
        (?:encontrei|achei) (?:o|a)\b|a causa
    """,
    fr=r"""
        le problème (?:est|vient|était)|je vois le problème|corrige
        j'ai trouvé|la cause
    """,
    de=r"""
        das problem (?:ist|war|liegt)|die ursache|korrigier
        sehe das problem|gefunden
    """,
    it=r"il problema (?:è|era)|correggo",
    ru=r"""
        проблема (?:в|была)|причина|исправл
        (?:вижу|нашёл|нашла) (?:проблем|ошибк|причин)
    """,
    zh=r"[问問][题題](?:是|在|出在|找到)|找到.{0,3}(?:[问問][题題]|原因)|原因是|根因|修[复復正]",
    ja=r"原因|修正します",
    ko=r"원인|문제는|수정하겠",
)

# It has had to think again.
RETHINKING = Phrases(
    en=r"^(?:ah|oh|oops|right|fair|i see|got it|understood)\b|(?:good|fair|valid) point",
    es=r"^(?:ah|cierto|entendido|ya veo)\b",
    pt=r"^(?:ah|verdade|entendi)\b",
    fr=r"^(?:ah|en effet|effectivement|compris)\b",
    de=r"^(?:ah|verstanden|guter punkt)\b",
    ru=r"^(?:понял|точно|действительно|верно|да,)",
    zh=r"^(?:明白|啊|哦|[对對][，,]|有道理)",
    ja=r"^(?:なるほど|あ、)",
    ko=r"^(?:아[,! ]|그렇)",
)

# It looks back at what it did.
OWN_WORK = Phrases(
    en=r"""
        my (?!memory|plan|take|recomm|thought)
        i (?:just |only |never )?(?:\w{2,}(?<!e)ed|was|had|didn't|left|put|wrote)\b
    """,
    es=r"mi (?:cambio|código|implementación|corrección|solución)",
    pt=r"minha (?:alteração|mudança|correção|implementação)",
    fr=r"ma (?:modification|correction)|j'avais",
    de=r"meine? (?:änderung|fix)|ich hatte",
    ru=r"мо[йяеи] |я (?:не )?\w+л\b",
    zh=r"我(?:之前|[刚剛]才|上次)|(?:之前|[刚剛]才)(?:我|的)",
    ja=r"先ほどの|前回の|ていませんでした",
    ko=r"제가|이전 수정",
)

# It goes to find out what is happening, as it does when told of a fault and not when given a task.
INQUIRY = Phrases(
    en=r"""
        (?:let me|i'll|i need to) (?:\w+ )?(?:investigate|debug|trace|dig|diagnose|re-?(?:check|examine|read))
        (?:check|look|see|find out|figure out)\b.{0,40} (?:why|again|what's (?:\w+ing|wrong)|what (?:happened
            went))
        (?:another|closer) look|(?:different|another) approach
    """,
    es=r"investig|revisar.{0,30}(?:de nuevo|por qué|qué (?:pasa|está))",
    pt=r"investig|(?:verificar|ver)\b.{0,30}(?:de novo|novamente|por ?que|o que está)",
    fr=r"investig|(?:regard|vérifi).{0,30}(?:nouveau|pourquoi|ce qui se passe)",
    de=r"untersuch|noch ?(?:ein)?mal|genauer|woran",
    ru=r"разбер[уё]|ещё раз|почему|в чём (?:дело|проблема)",
    zh=r"排查|[再新](?:[检檢]查|看)|[仔][细細]|[为為]什[么麼]",
    ja=r"調査|再度|もう一度|改めて",
    ko=r"다시 (?:확인|살펴|보)|조사|디버",
)

# It takes the words as a task, or as an idea that it likes.
ASSENT = Phrases(
    en=r"""
        ^(?:sure|will do|on it|no problem|great(?! catch)|perfect|glad|absolutely|adding|i'll (?:add|create
            implement|help))\b
        (?:good|great|nice) (?:idea|call|suggestion|thinking|instinct|question)
        (?:that's|that is|would be) (?:much |a lot )?(?:simpler|cleaner|better|neater)
    """,
    es=r"^(?:claro|perfecto|genial|de acuerdo)|buena (?:idea|pregunta)",
    pt=r"^(?:claro|perfeito|ótimo)|boa (?:ideia|pergunta)",
    fr=r"^(?:bien sûr|parfait|d'accord)|bonne (?:idée|question)",
    de=r"^(?:gern|klar|perfekt)|gute (?:idee|frage)",
    ru=r"^(?:конечно|отлично|хорошо)|хорош\w+ (?:идея|вопрос)",
    zh=r"好(?:主意|想法|建[议議]|[问問][题題])|^(?:太好了|[当當]然|[没沒][问問][题題])",
    ja=r"[良い]い(?:アイデア|質問|ですね)|^(?:もちろん|よかった|良かった)",
    ko=r"좋은 (?:생각|아이디어|질문)|^(?:물론|다행)",
)

# The reply before asked to be shown some output, so a pasted error is an answer.
ASKS_FOR_OUTPUT = Phrases(
    en=r"(?:paste|send|share|show me|post)\b.{0,40}(?:output|log|error|trace|result)",
    es=r"(?:pega|pása|envía|comparte|manda).{0,40}(?:salida|log|error)",
    pt=r"(?:col[ae]|envi[ae]|mand[ae]).{0,40}(?:saída|log|erro)",
    fr=r"(?:colle|envoie|envoyez|partage).{0,40}(?:sortie|log|erreur)",
    de=r"(?:schick|poste|zeig).{0,40}(?:ausgabe|log|fehler)",
    ru=r"(?:пришли|скинь|покажи).{0,40}(?:вывод|лог|ошибк)",
    zh=r"(?:[输輸]出|日[志誌]|[报報][错錯]|[结結]果).{0,8}(?:[贴貼发發]|告[诉訴])",
    ja=r"(?:ログ|出力|エラー|結果).{0,12}(?:貼|共有|教えて)",
    ko=r"(?:로그|출력|에러|결과).{0,12}(?:보내|공유|알려|붙여)",
)
