"""The cast of a prompt: signs that are weak alone, for a correction or against one."""

from beast_ledger.models.phrasebook import Phrases

# The sentence is about how things are, where an instruction would open with a verb.
OBSERVATION = Phrases(
    en=r"""
        ^(?:(?:also|ok|but|so|hm+|now|and|i think)\W+)?(?:the|that|this|it|those|these|there|you|when)\b(?!:)
    """,
    es=r"^(?:(?:pero|ahora|y)\W+)?(?:el|la|los|las|eso|esto|ese|esa|hay|cuando|al)\b",
    pt=r"^(?:(?:mas|agora|e)\W+)?(?:o|a|os|as|isso|esse|essa|está|quando|ao)\b",
    fr=r"^(?:(?:mais|maintenant|et)\W+)?(?:le|la|les|l'|ça|ce|c'est|il y a|quand)\b",
    de=r"^(?:(?:aber|jetzt|und)\W+)?(?:der|die|das|es|du)\b",
    it=r"^(?:(?:ma|ora)\W+)?(?:il|lo|la|questo|quando)\b",
    ru=r"^(?:(?:но|а)\W+)?(?:это|там|тут|теперь|ты|при|когда|у меня)\b",
    zh=r"^(?:[这這]|[现現]在|你|我[发發][现現])|好像|似乎",
    ja=r"て(?:い?ます|い?る|しま[ういっ].{0,3})(?:よ|ね|が)?\W{0,3}$|ようです|みたい",
    ko=r"(?:는데|은데|던데|네|잖아|같아)요?\W{0,3}$",
)

NEGATION = Phrases(
    en=r"""
        (?:not(?! sure| bad| yet)|none|nothing|cannot|(?:(?<!\A )do|does|did|is|are|was|has|have|wo|ca
            could)n'?t)\b(?! need| forget| worry| know| care| mind| understand| remember)
    """,
    es=r"(?:no|nada|ningún)\b(?! hace falta| olvid| necesit| importa)",
    pt=r"(?:não|nada|nenhum)\b(?! precis| esque)",
    fr=r"(?<!oublie )(?:pas|rien|aucun)\b(?! mal| besoin| grave| encore)",
    de=r"(?:nichts?|keine?n?)\b",
    it=r"non\b",
    nl=r"(?:niet|geen)\b",
    pl=r"nie\b",
    tr=r"değil|yok\b",
    vi=r"không|chưa",
    id=r"tidak|belum|bukan",
    sv=r"inte\b",
    ru=r"(?:не|нет)\b(?! забудь| нужн| надо)",
    zh=r"(?<![是能要会可行对好])不(?![错錯过過用需要如])|是不(?!是)|(?<!有)[没沒](?![问問事关错])",
    ja=r"(?<!問題)(?:ない(?!で[^す]|で$)|(?<!すみ)ません)",
    ko=r"않|없|안 |못 ",
)

# Something is as it was, which is often a complaint.
STILL = Phrases(
    en=r"still\b(?! (?:need|want|work|think))",
    es=r"siguen?\b(?! con (?:el|la|lo))|todavía",
    pt=r"ainda\b(?! precis)|continua (?!com [oa])\w",
    fr=r"(?:est|sont|a|ai) toujours",
    de=r"immer noch|noch immer",
    it=r"ancora",
    ru=r"опять|снова|всё ещё|всё равно",
    zh=r"[还還]是|仍然|依然|怎[么麼][还還没]",
    ja=r"まだ(?!.{0,20}(?:ないで|なくて))|(?<![そこ]の)まま",
    ko=r"아직(?!.{0,15}지 ?마)|여전히",
)

# The user asks for something, or agrees to it.
REQUEST = Phrases(
    en=r"""
        (?:can|could|would) (?:you|we)\b|let'?s\b|please\b|i(?: want|'d like| would like)\b
        ^(?:yes|yeah|yep|sure|great|perfect|thanks|nice|cool|looks good)\b(?!.{0,40} but )
        ^(?:maybe|perhaps|could (?:just|also)|how about|what if)\b|would be (?:nice|better|good|great)
    """,
    es=r"""
        puedes|podrías|por favor|quiero|vamos a|^(?:sí|perfecto|genial|gracias)\b
        quizá|tal vez|sería mejor
    """,
    pt=r"""
        pode(?:ria)?\b|por favor|quero|vamos|^(?:sim|perfeito|ótimo|obrigad)
        talvez|seria melhor|que tal
    """,
    fr=r"""
        peux-tu|tu peux|pouvez|je (?:veux|voudrais)|^(?:oui|parfait|merci)\b
        peut-être|on pourrait
    """,
    de=r"""
        kannst du|bitte\b|ich möchte|lass uns|^(?:ja|perfekt|danke)\b
        vielleicht|könnten? wir
    """,
    it=r"puoi|per favore|vorrei|^(?:sì|perfetto|grazie)\b",
    ru=r"""
        давай|можешь|пожалуйста|хочу|^(?:да|отлично|спасибо)\b
        ^может|лучше бы
    """,
    zh=r"""
        [请請](?!求)|[帮幫]我|我(?:想|希望)|^(?:好|可以|是的|[谢謝])
        能不能|要不|更好
    """,
    ja=r"""
        ください|下さい|お願い|たいです|ましょう|ほしい|欲しい|^(?:はい|ありがと)
        [方ほ]う?が(?:いい|良|よ)
    """,
    ko=r"""
        해 ?줘|주세요|하자|싶[어은습]|^(?:네|응|좋아|고마)
        어때|낫지|좋겠
    """,
)

# A question typed without its mark.
ASKING = Phrases(
    en=r"""
        ^(?:(?:so|and|ok|also|hm+),? )?(?:(?:is|are|does|can|could|should|would)(?:n'?t)? (?:it|this|that
            there|we|i|the|a)
        (?:do|did) (?:we|i|you|u)|how (?:do|does|can|would|to)|what(?:'?s| is| does| happens)|which)\b
    """,
    es=r"^(?:cómo (?:se|puedo|hago)|cuál|qué (?:es|hace|pasa si))\b",
    pt=r"^(?:como (?:eu|faço)|qual|o que (?:é|faz)|será que)\b",
    fr=r"^(?:est-ce|c'est quoi|comment)\b",
    de=r"^(?:wie (?:kann|geht)|was (?:ist|macht)|wäre)\b",
    ru=r"^(?:а )?(?:как (?:мне|это)|что (?:такое|будет|делает))\b|ли\b",
    zh=r"是不是|[吗嗎]\W{0,3}$|是什[么麼]",
    ja=r"[でま]すか\W{0,3}$",
    ko=r"(?:까|나요|인가요?)\W{0,3}$",
)

# The sentence opens by pushing back.
DISSENT = Phrases(
    en=r"""
        ^(?:(?:.{0,40}, )?but|wait|hm+|hold on|hang on|stop|ugh|wtf|huh|uh+|um+|eh+|argh|oops|again|i meant?
            not|are you sure)\b
        \S{0,40}?(?:\?\?|\?!|:\(|[😡😤🤦😭])
    """,
    es=r"^(?:pero|espera|me refiero|me refería)\b",
    pt=r"^(?:mas|pera|espera|quis dizer)\b",
    fr=r"^(?:mais|attends)\b",
    de=r"^(?:aber|warte|halt|moment|ich meinte)\b",
    it=r"^(?:ma|aspetta)\b",
    ru=r"^(?:но|стоп|стой|подожди|погоди|блин|я имел)\b",
    zh=r"^(?:但|可是|等等|等一下|停|不是)|我的意思是|我是[说說]",
    ja=r"^(?:でも|いや|待って|ちょっと待|あれ|うーん)",
    ko=r"^(?:근데|그런데|잠깐|아니 )",
)

HALT = Phrases(
    en=r"^(?:\w+,? )?stop+(?:[,.!]|$)",
    es=r"^(?:para|detente|alto)[,.!]",
    pt=r"^par[ae][,.!]",
    fr=r"^arrête",
    de=r"^halt\b|^hör auf",
    ru=r"^(?:стоп|стой|хватит|остановись)",
    zh=r"^停",
    ja=r"やめて|止めて|ストップ",
    ko=r"멈춰|그만",
)

PROHIBITION = Phrases(
    en=r"^(?:\w+,? )?(?:don'?t|do not) (?!forget|worry|know|stop|wait|.{0,40} yet)",
    es=r"^no (?:borres|toques|uses|cambies|hagas|elimines)",
    pt=r"^não (?:apag|mex|us[ae]|mud|faça|faz|remov|delet)",
    fr=r"^(?:ne |n')(?!oublie|hésite)\w+ pas",
    de=r"^(?:bitte )?nicht (?!vergessen)",
    ru=r"^не (?:удаляй|трогай|меняй|делай|используй|надо)",
    zh=r"^(?:不要|[别別])(?!忘)",
    ja=r"(?<!忘れ)ないで(?!す)",
    ko=r"(?<!잊)지 ?마",
)

# The whole sentence throws out what was just done. With a reason or a new wish, it may be a change of mind.
UNDO = Phrases(
    en=r"""
        ^(?:please |just )?(?:undo|revert|roll ?back)(?: that| this| it)?(?: change)?(?:,? please)?[.!]*$
        ^(?:please |just )?(?:put|change|roll) (?:it|that) back(?:,? please)?[.!]*$
    """,
    es=r"^(?:deshaz|revierte)(?:lo| eso| esto)[.!]*$",
    pt=r"^(?:desfaz|desfaça|revert[ae]) isso[.!]*$",
    fr=r"^annule (?:ça|cela)[ .!]*$",
    de=r"^mach (?:das|es) rückgängig[.!]*$",
    ru=r"^(?:откати|отмени|верни)(?: это| как было| обратно)?[.!]*$",
    zh=r"^(?:撤[销銷回]|改回[去来來]|回[滚滾退])[。！]?$",
    ja=r"^(?:元に戻|取り消)して(?:ください)?[。！]?$",
    ko=r"^(?:되돌려|원래대로 ?해) ?(?:줘|주세요)?[.!]?$",
)

# The user declines more help, so an opening "no" finds no fault.
CLOSING = Phrases(
    en=r"""
        ^(?:no(?:pe)?\W{1,3})?that(?:'?s| is|'ll be) (?:all|it|everything)(?: for \w+)?(?:\W{0,3}$
            \W{1,3}th[ax])
        ^no(?:pe)?\W{1,3}(?:thanks|thank you|thx|nothing else|(?:i'?m|we'?re) (?:good|done))(?:\W{0,3}$
            \W{1,3}th[ax])
    """,
    es=r"(?:eso es todo|nada más|^no,? gracias)(?:\W{0,3}$|\W{1,3}gracias)",
    pt=r"(?:só isso|^não,? obrigad[oa])(?:\W{0,3}$|\W{1,3}obrigad)",
    fr=r"(?:c'est tout|^non,? merci)(?:\W{0,3}$|\W{1,3}merci)",
    de=r"(?:das war'?s|das ist alles|^nein,? danke)(?:\W{0,3}$|\W{1,3}danke)",
    ru=r"(?:это всё|^нет,? спасибо)(?:\W{0,3}$|\W{1,3}спасибо)",
    zh=r"^不[，,](?:[谢謝]{2}|就[这這]些|不用了)",
    ja=r"^いいえ、?(?:以上|大丈夫|結構|ありがと)",
    ko=r"^아니[요오]?,? ?(?:괜찮|됐|고마|감사)",
)

NO = Phrases(
    en=r"""
        ^(?:no+|nope|nah|non|nein|nee|nie|não|hayır|нет|ні)(?:[,.!:;]| -| no\b|$)
        ^(?:nope|no (?:i|it|that|the|you)\b)
    """,
    zh=r"^不[，,。！]",
    ja=r"^いいえ",
    ko=r"^아니[요야오,.]",
)

# The user sets what is against what should be.
CONTRAST = Phrases(
    en=r"""
        should(?:n't| not| have| only| still)\b|should be\b|supposed to|instead\b|rather than
        (?<=, )not (?!sure)|actually\b|technically|(?:^|(?<=, ))(?:just )?use\b
        too (?:big|small|large|long|short|much|many|wide|narrow|dark|bright|slow|fast|complex|complicated
            verbose|high|low)
        revert|undo\b|roll ?back|(?:put|change|bring) (?:\w+ ){1,3}back
        ^(?:please |just )?(?:don'?t|do not|never)\b(?! worry| forget)
    """,
    es=r"debería|en (?:vez|lugar) de|demasiado|revierte|deshaz",
    pt=r"deveria|era (?:pra|para)|em vez de|ao invés|revert|desfa[zç]",
    fr=r"devrait|au lieu d|trop\b|annule",
    de=r"sollte|statt\b|anstatt|zu (?:groß|klein|viel|lang)|rückgängig",
    it=r"dovrebbe|invece|troppo",
    ru=r"должн?[аоые]|а не\b|вместо|слишком|верни|откати|не надо|не нужно",
    zh=r"[应應][该該]|而不是|不要|太[大小长多宽窄慢]|改回|撤[销銷回]|回[滚滾退]",
    ja=r"はず|ではなく|じゃなく|すぎ|戻して|ないで",
    ko=r"아니라|말고|너무|되돌|원래대로|롤백|하지 ?마",
)

# The user takes the blame, or has changed their mind.
OWN_DOING = Phrases(
    en=r"""
        my (?:bad|mistake|fault)|(?:i|we) (?:forgot|was wrong|misread|messed|changed my mind)|never ?mind
        nvm\b
        on second thought|^(?:oh,? |ah,? )?sorry|you(?:'re| are| were) right
        (?:client|product|designer|they|pm) (?:changed|wants?)|sorry,? i meant
    """,
    es=r"""
        me equivoqué|mi (?:error|culpa)|olvidé|cambié de
        pensándolo|mejor (?:pon|usa|haz|dej)
    """,
    pt=r"""
        erro meu|meu erro|esqueci|mudei de
        pensando (?:bem|melhor)|na verdade,? prefiro
    """,
    fr=r"""
        ma faute|j'ai oublié|je me suis trompé|changé d'avis
        finalement
    """,
    de=r"""
        mein fehler|ich habe? .{0,30}vergessen
        doch lieber
    """,
    ru=r"""
        моя ошибка|я (?:забыл|ошиб|передумал)
        всё-таки|сорри
    """,
    zh=r"我(?:[搞弄说說看][错錯]|忘)|算了",
    ja=r"""
        私の(?:ミス|間違|勘違)
        やっぱり.{0,20}(?:にして|戻して|やめ)
    """,
    ko=r"[내제] ?실수|[내제]가 잘못",
)

# What follows is a supposition or a rule, and not a report.
SUPPOSING = Phrases(
    en=r"""
        ^(?:(?:now|also|please|then),? )?(?:add|write|create|implement|handle|show|display|make|return|log)\b
        (?:if|whether|unless|in case|make sure|ensure|so that|verify|confirm)\b
        ^(?:(?:can|could) (?:you|u) |please )?(?:check|test) (?:that|nothing)\b
        ^(?:is|are|does|do|will|would) (?:it|this|that|there|we|they|the)\b
    """,
    es=r"(?:^|(?<=, ))si\b|asegúrate|para que|^(?:añade|agrega|crea|muestra)\b",
    pt=r"^se\b|caso\b|para que|^(?:adicione|crie|mostre)\b",
    fr=r"(?:^|(?<=, ))si\b|^(?:ajoute|affiche|crée)\b|pour que",
    de=r"falls\b|^wenn (?!ich)|damit\b",
    ru=r"если\b|чтобы|^(?:добавь|создай|покажи)\b",
    zh=r"^(?=.{0,40}(?:失[败敗]|[错錯])的?[时時])|有[没沒]有|如果|是否|[确確]保|假如",
    ja=r"もし|^(?=.{0,200}(?:場合|ように|かどうか))",
    ko=r"만약|^(?=.{0,200}(?:경우|도록|[으하되나]면 ))",
)

# The user passes on what somebody else found.
REVIEW = Phrases(
    en=r"""
        (?:high|medium|low|critical) severity|severity:
        (?:review|pr|bot|copilot) (?:comments?|feedback|findings?)
        (?:reviewer|copilot|codex|coderabbit|bugbot|gemini) (?:says|said|found|flagged|suggest)
        potential issue
        another comment|\[p[0-3]\]
        (?:got|review) this (?:comment|suggestion|finding)|this (?:feedback|review)
        ^(?:\d\. )?(?:high|medium|low):|findings?:
        lines? \d+-\d+\)
    """,
)

# The user turns to another matter, so a fault in it is not in the work just done.
NEW_MATTER = Phrases(
    en=r"""
        unrelated|separate(?:ly| issue| bug| thing)
        (?:another|next|new|different) (?:thing|issue|bug|task|topic|ticket)
        ^next\b|moving on|(?:users?|customers?|qa) (?:\w+ )?(?:report|complain)|pre-?existing
        in prod(?:uction)?\b
    """,
    es=r"otr[oa] (?:cosa|tema|bug|problema|tarea)|por otro lado|aparte\b|siguiente tarea",
    pt=r"outr[oa] (?:coisa|assunto|bug|problema|tarefa)|próxima tarefa",
    fr=r"autre (?:chose|sujet|bug|problème)|rien à voir|par ailleurs",
    de=r"(?:neue|andere|nächste|weitere)[sr]? (?:thema|bug|problem|aufgabe|sache)|was anderes",
    ru=r"(?:ещё|другая|другой|новая|новый|следующая) (?:од\w+ )?(?:баг|задача|вопрос|проблема)",
    zh=r"另外|另一[个個]|下一[个個]|[还還]有一?[个個]|新的?(?:需求|任[务務]|[问問][题題])",
    ja=r"別件|別の(?:問題|バグ|話)|^次[はに]|ところで",
    ko=r"다음으로|다음은|다른 (?:문제|버그|건|이슈)|별개|별건",
)

# The prompt opens by handing over a numbered ticket, whose fault is older than the last turn.
TICKET = Phrases(
    en=r"""
        ^(?:\w+,? ){0,4}(?:fix|resolve|tackle|work on|look at) (?:\w{1,12} )?(?:issue |bug |ticket |#)#?\d
        ^(?:\w+,? ){0,4}(?:fix|resolve|tackle|work on|look at) (?:ticket )?[a-z]{2,10}-\d{1,6}:
        ^(?:issue|bug|ticket) #?\d{1,6}:
        ^(?:arregla|corrige|corrija|behebe|исправь) (?:\w{1,12} ){0,2}#\d
    """,
    zh=r"^修[复復] ?(?:issue|bug)? ?#\d",
)

# The user says that things are as they should be, perhaps by naming the fault that has gone.
SATISFIED = Phrases(
    en=r"""
        (?:error|crash|bug|warning|issue|problem|flicker)s? (?:is|are) gone|no more (?:error|crash|warn)
        (?:fail\w*) as expected|(?:that's|thats) fine|^(?:\w+,? )?(?:(?:it|that|this) )?work(?:s|ed)\b
    """,
    es=r"ya funciona|ya no (?:falla|da error|sale el error)|así está bien",
    pt=r"agora (?:funcionou|foi|deu certo)|erro sumiu",
    fr=r"plus d'erreur|ça (?:marche|fonctionne)(?! pas| plus| toujours)",
    de=r"keine fehler|fehler ist weg",
    ru=r"ошибок нет|заработало|ошибка (?:пропала|ушла|исчезла)",
    zh=r"[没沒]有?[问問][题題]了|不[报報][错錯]了|^(?:可以|好)了",
    ja=r"直りました|直った|動きました|エラー[はが](?:消え|なくな)",
    ko=r"잘 ?(?:된다|돼|되네|됩니다)|해결[됐되]",
)

BUT = Phrases(
    en=r"(?:but|though|however|except)\b",
    es=r"pero\b|aunque",
    pt=r"mas\b|porém|só que",
    fr=r"mais\b|par contre",
    de=r"aber\b|allerdings",
    ru=r"(?:но|зато|только)\b",
    zh=r"但|不[过過]|可是",
    ja=r"けど|が、|でも|ただ",
    ko=r"는데|근데|지만",
)
