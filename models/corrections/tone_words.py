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
    en=r"(?:not(?! sure)|none|nothing|cannot|(?:do|does|did|is|are|was|has|have|wo|ca|could)n'?t)\b",
    es=r"(?:no|nada|ningún)\b",
    pt=r"(?:não|nada|nenhum)\b",
    fr=r"(?:pas|rien|aucun)\b",
    de=r"(?:nichts?|keine?n?)\b",
    it=r"non\b",
    nl=r"(?:niet|geen)\b",
    pl=r"nie\b",
    tr=r"değil|yok\b",
    vi=r"không|chưa",
    id=r"tidak|belum|bukan",
    sv=r"inte\b",
    ru=r"(?:не|нет)\b",
    zh=r"不(?![错錯过過用需要如])|[没沒](?![问問事关错])",
    ja=r"ない|ません",
    ko=r"않|없|안 |못 ",
)

# Something is as it was, which is often a complaint.
STILL = Phrases(
    en=r"still\b(?! (?:need|want|work|think))",
    es=r"siguen?\b|todavía",
    pt=r"ainda\b|continua\b",
    fr=r"toujours",
    de=r"immer noch|noch immer",
    it=r"ancora",
    ru=r"опять|снова|всё ещё|всё равно",
    zh=r"[还還]是|仍然|依然|怎[么麼][还還没]",
    ja=r"まだ|まま",
    ko=r"아직|여전히",
)

# The user asks for something, or agrees to it.
REQUEST = Phrases(
    en=r"""
        (?:can|could|would) (?:you|we)\b|let'?s\b|please\b|i(?: want|'d like| would like)\b
        ^(?:yes|yeah|yep|sure|great|perfect|thanks|nice|cool|looks good)\b(?!.{0,40} but )
    """,
    es=r"puedes|podrías|por favor|quiero|vamos a|^(?:sí|perfecto|genial|gracias)\b",
    pt=r"pode(?:ria)?\b|por favor|quero|vamos|^(?:sim|perfeito|ótimo|obrigad)",
    fr=r"peux-tu|tu peux|pouvez|je (?:veux|voudrais)|^(?:oui|parfait|merci)\b",
    de=r"kannst du|bitte\b|ich möchte|lass uns|^(?:ja|perfekt|danke)\b",
    it=r"puoi|per favore|vorrei|^(?:sì|perfetto|grazie)\b",
    ru=r"давай|можешь|пожалуйста|хочу|^(?:да|отлично|спасибо)\b",
    zh=r"[请請](?!求)|[帮幫]我|我(?:想|希望)|^(?:好|可以|是的|[谢謝])",
    ja=r"ください|下さい|お願い|たいです|ましょう|ほしい|欲しい|^(?:はい|ありがと)",
    ko=r"해 ?줘|주세요|하자|싶[어은습]|^(?:네|응|좋아|고마)",
)

# The sentence opens by pushing back.
DISSENT = Phrases(
    en=r"""
        ^(?:(?:.{0,40}, )?but|wait|hm+|hold on|hang on|stop|ugh|wtf|huh|uh+|um+|eh+|argh|oops|again|i meant?
            not|are you sure)\b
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
    """,
    es=r"me equivoqué|mi (?:error|culpa)|olvidé|cambié de",
    pt=r"erro meu|meu erro|esqueci|mudei de",
    fr=r"ma faute|j'ai oublié|je me suis trompé|changé d'avis",
    de=r"mein fehler|ich habe? .{0,30}vergessen",
    ru=r"моя ошибка|я (?:забыл|ошиб|передумал)",
    zh=r"我(?:[搞弄说說看][错錯]|忘)|算了",
    ja=r"私の(?:ミス|間違|勘違)",
    ko=r"[내제] ?실수|[내제]가 잘못",
)

# What follows is a supposition or a rule, and not a report.
SUPPOSING = Phrases(
    en=r"""
        ^(?:(?:now|also|please|then),? )?(?:add|write|create|implement|handle|show|display|make|return|log)\b
        (?:if|whether|unless|in case|make sure|ensure|so that|verify|confirm)\b
        ^(?:is|are|does|do|will|would) (?:it|this|that|there|we|they|the)\b
    """,
    es=r"(?:^|(?<=, ))si\b|asegúrate|para que|^(?:añade|agrega|crea|muestra)\b",
    pt=r"^se\b|caso\b|para que|^(?:adicione|crie|mostre)\b",
    fr=r"(?:^|(?<=, ))si\b",
    de=r"falls\b|^wenn\b",
    ru=r"если\b|чтобы|^(?:добавь|создай|покажи)\b",
    zh=r"如果|是否|[确確]保|假如",
    ja=r"もし|^(?=.{0,200}(?:場合|ように|かどうか))",
    ko=r"만약|^(?=.{0,200}(?:경우|도록))",
)

# The user passes on what somebody else found.
REVIEW = Phrases(
    en=r"""
        (?:high|medium|low|critical) severity|severity:
        (?:review|pr|bot|copilot) (?:comments?|feedback|findings?)
        (?:reviewer|copilot|codex|coderabbit|bugbot|gemini) (?:says|said|found|flagged|suggest)
        another comment|\[p[0-3]\]
        (?:got|review) this|this (?:feedback|review)|^(?:\d\. )?(?:high|medium|low):|findings?:
        lines? \d+-\d+\)
    """,
)
