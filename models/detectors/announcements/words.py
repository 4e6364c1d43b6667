"""How an agent says that it is about to act, and the words that make such a sentence something else."""

from beast_ledger.models.text.phrasebook import Phrases

# Work done with tools. Verbs that as often promise a habit ("use", "keep", "follow") are left out.
_WORK = (
    r"(?:add|address|adjust|amend|analy[sz]e|apply|audit|begin|build|bump|change|check|clean|clone|commit"
    r"|compare|compile|configure|confirm|continue|convert|correct|create|debug|delete|deploy|diagnose|dig"
    r"|disable|dive|do (?:that|this|it|the|a|so)|double-check|download|draft|edit|enable|examine|execute"
    r"|explore|extend|extract|fetch|figure out|find|finish|fix|generate|get (?:(?:that|this|it) \w+ed|started"
    r"|to work|on|going|right|the)|go (?:ahead|through)|grep|handle|implement|inspect|install|integrate"
    r"|investigate|keep going|kick off|launch|load|locate|look|make (?:the|that|this|these|those|a|it)|merge"
    r"|migrate|modify|move|open|patch|port|proceed|pull|push|query|read|rebase|rebuild|refactor|research"
    r"|regenerate|remove|rename|replace|reproduce|resolve|restart|restore|retry|revert|review|rewrite|re-?run"
    r"|run|scaffold|scan|search|set up|spawn|split|start|swap|switch|tackle|take (?:a|another|care)|test"
    r"|trace|track down|try|update|upgrade|validate|verify|wire|work on|wrap (?:the|it in)|write)\b"
)
_WORKING = (
    r"(?:adding|applying|beginning|checking|committing|continuing|creating|digging|diving|doing (?:it|that"
    r"|this|so)|editing|fixing|getting started|implementing|inspecting|installing|investigating|kicking off"
    r"|looking (?:at|into|for)|making|moving on|opening|patching|proceeding|pushing|reading|refactoring"
    r"|removing|rewriting|re-?running|running(?! (?:now|on|at|fine))|searching|starting|updating|verifying"
    r"|working on|writing)\b"
)
_NO_VERB = r"(?!.{0,80} (?:is|are|was|should|will|would|can|works|takes|does|passes|succeeds|instead)\b)"
_SOON = r"(?:(?:now|first|next|just|quickly|also|then|immediately|actually|\w{3,12}ly) ){0,2}"
_CLAUSE = r"(?:^|(?<=[,;:—–-] )|(?<=\bso )|(?<=\bnow )|(?<=\bnext )|(?<=\bbut )|(?<=\bfirst ))"
_I_NEED_TO = (
    r"(?:^(?:going|now|i (?:now |still )?need) to|^will|^time to(?! commit)"
    r"|(?:now|next|first),? i (?:need to|should))"
)
_I_WILL = r"(?:i'll|i will|i(?:'m| am) (?:now )?(?:going to|about to|gonna))"

_GERMAN_WORK = (
    "(?:(?:über)?prüf|schau|führ|beheb|korrigier|start|beginn|fang|pass|änder|les|mach|implementier"
    "|aktualisier|erstell|schreib|kümmer|füg|test|untersuch|entfern)"
)
_CHINESE_WORK = (
    "(?:[检檢]查|查看|看[看一下]|修[复復改正]|[运運执執]行|[实實][现現]|添加|更新|[创創]建|[删刪]除|[读讀]取"
    "|搜索|[验驗][证證]|[测測][试試]|排查|分析|[处處]理|[开開]始|提交|重[构構写]|[确確][认認]|[调調]整"
    "|[继繼][续續]|安[装裝]|[构構]建|[编編][译譯写寫辑輯]|重[启啟]|部署|推送|替[换換]|移除|定位|[优優]化"
    "|改|跑|修|加|查|[写寫])(?!.{0,20}(?:了|已|正常|成功))"
)
_CHINESE_NEXT = "(?:[现現]在|[马馬]上|接下[来來]|下面|首先)"
# With no "I", "now test…" may as well tell the user to, or begin "now the tests pass".
_CHINESE_OBJECT = "(?!.{0,30}(?:[会會能可只都是不吧你您时時]|通[过過]|支持))[^，,]{0,30}$"

# An English intent holds or opens with one of these. Testing for them first spares a hook the patterns.
ENGLISH_HINTS = (
    " let",
    "'ll",
    "i will",
    "i'm",
    "i am",
    "need to",
    "me to",
    " while i",
    "now",
    "next",
    "first",
    "..",
    "…",
)
ENGLISH_OPENINGS = (" going to", " moving on", " on it", " proceeding", " starting", " one moment", " will")

INTENT = Phrases(
    en=rf"""
        (?:{_CLAUSE}|(?<=\band )|(?<=\bok )|(?<=\bthen ))(?:let me|allow me to) \w
        (?:{_I_WILL}|let me|allow me to|{_CLAUSE}let's(?! try)|{_I_NEED_TO}
            next step is for me to) {_SOON}{_WORK}
        (?:let me|{_I_WILL}) \w.{{0,200}}:$
        (?:now|next),? {_I_WILL} \w
        {_I_WILL} (?:now \w|\w.{{0,80}} (?:now|next|right away|immediately)\W{{0,3}}$)
        {_CLAUSE}(?:i'm |i am )?{_WORKING}{_NO_VERB}[^,;]{{0,80}}(?:\b(?:now|next)\W{{0,3}}|\.\.\.|…)$
        ^(?:i'm now|i am now|now i'm|now|next up:|one moment,) {_WORKING}{_NO_VERB}(?! (?:on|at|in|from|to)\b)
        ^(?:proceeding|moving on) (?:to|with)\b|^starting (?:with|on) [^,;:]{{1,60}}:?$
        {_CLAUSE}(?:i'm )?on it\W{{0,3}}$|(?:moment|second|sec) while i \w
    """,
    es=r"""
        voy a (?:\w+ )?\w+[aei]r(?:l[oae]s?)?\b|(?:déjame|permíteme|permítame|déjeme|procedo a|paso a) \w
        ^vamos a (?:revisar|ejecutar|corregir|verificar)
        (?:ahora|primero|a continuación),? (?:\w{2,3} )?(?:vamos a|\w{3,}[aei]ré\b)
        ahora (?:mismo )?(?:l[oa]s? )?(?:reviso|ejecuto|corrijo|arreglo|actualizo|implemento|añado|hago)\b
        (?:revisar|ejecutar|corregir|arreglar|actualizar|implementar|proceder|empezar|comenzar)é\b
        ^l[oa]s? (?:reviso|ejecuto|corrijo|arreglo|actualizo|implemento|añado|hago) (?:ahora|ya|enseguida)
    """,
    pt=r"""
        (?:vou|irei) (?:\w+ )?\w+[aei]r\b|(?:deixa eu|deixe-me|deixa-me|deixe eu|permita-me) \w
        (?:agora|primeiro|em seguida),? (?:vamos \w+[aei]r|\w{3,}[aei]rei)\b
        ^(?:corrigindo|verificando|rodando|executando|aplicando|ajustando)(?: isso| os testes)? agora
    """,
    fr=r"""
        je vais (?:\S{1,20} ){0,2}\S{1,20}(?:er|ir|re)\b|(?:laisse|laissez|permettez)-moi \w|je m'en occupe
        je m'y mets
        je (?:\w{2,3} )?(?:lance|relance|corrige|vérifie|commence|procède|regarde|modifie|passe à
            mets à jour)\b
        ^(?:maintenant,? )?(?:vérifions|lançons|corrigeons|commençons|regardons)\b
    """,
    de=rf"""
        ich werde \w|(?:jetzt|nun|zuerst|zunächst|als nächstes) (?:werd|{_GERMAN_WORK})e ich\b
        lass(?:t|en sie)? mich \w|ich {_GERMAN_WORK}e .{{0,60}}\b(?:jetzt|nun|gleich|zuerst|sofort)\b
        ^ich (?:schaue|sehe) mir .{1, 40} an\W{0, 3}$
    """,
    it=r"""
        (?:fammi|lasciami) \w+re\b|(?:procedo|vado|provvedo) (?:a|ad|con|subito)\b
        (?:ora|adesso) (?:l[oa] )?(?:controllo|eseguo|correggo|verifico|aggiorno|sistemo|leggo|modifico
            lancio)\b
    """,
    nl=r"ik ga (?:nu|eerst|de|het|dit|dat)\b|nu ga ik|laat (?:me|mij) \w|ik zal (?:nu|eerst)\b",
    pl=r"""
        (?:teraz|najpierw|zaraz) (?:\w+ )?(?:sprawdzę|uruchomię|poprawię|naprawię|dodam|zaktualizuję)
        pozwól,? że
    """,
    tr=r"(?:şimdi|hemen|önce) .{0,80}(?:[ae]c[ae]ğ[ıi]m|[ae]y[ıi]m|yorum)\b",
    vi=r"(?:tôi|mình|em) sẽ \w|để (?:tôi|mình) (?:kiểm tra|sửa|chạy|xem)",
    id=r"saya akan \w|(?:biar|mari) saya \w",
    sv=r"låt mig \w|nu ska jag|jag ska nu",
    ru=r"""
        (?:проверю|запущу|исправлю|посмотрю|прочитаю|добавлю|обновлю|начну|изучу|внесу|создам|поправлю)\b
        (?:напишу|сделаю|удалю|перепишу|реализую|займусь|приступаю|приступлю|перехожу к|найду|открою)\b
        (?:сейчас|теперь) (?:я )?(?:запускаю|исправляю|проверяю|проверим|запустим|исправим|добавим|обновим)\b
        ^(?:запускаю|исправляю|проверяю|начинаю)\b|давай(?:те)? (?:я|проверим|посмотрим|запустим|исправим)\b
        (?:починю|пересоберу|перезапущу|установлю|заменю|уберу|разберусь|переделаю|закоммичу)\b
    """,
    uk=r"(?:перевірю|виправлю|подивлюся|прочитаю|додам|оновлю|почну|створю|зроблю)\b",
    zh=rf"""
        [让讓]我[^，。]{{0,12}}?{_CHINESE_WORK}
        我[们們]?(?:[现現]在|[马馬]上|[这這]就|立[即刻]|接下[来來]|[会會]?先
            [来來去将將])[^，。]{{0,12}}?{_CHINESE_WORK}
        (?:^|[，,]){_CHINESE_NEXT}[，,]?我[们們]?(?:[会會要]|需要)?[就来來去先]?{_CHINESE_WORK}
        (?:^|[，,]){_CHINESE_NEXT}[就来來去先]?{_CHINESE_WORK}{_CHINESE_OBJECT}
    """,
    ja=r"""
        (?:確認|修正|実行|実装|追加|更新|調査|作成|削除|変更|検索|開始|着手|対応|適用|テスト|ビルド
            コミット|インストール|起動|デプロイ|プッシュ|置換|移動|リファクタリング)を?(?:し|いたし|していき
            してみ|を行い)(?:ます|ましょう)ね?\W{0,3}$
        (?:見てみ|見ていき|調べ|調べてみ|直し|読み|読み込み|進め|始め|取り掛かり|取りかかり|書き換え)(?:ます
            ましょう)ね?\W{0,3}$
    """,
    ko=r"""
        (?:(?:확인|수정|실행|구현|추가|진행|시작|작성|생성|삭제|변경|적용|검토|분석|조사|검색|업데이트|테스트
            빌드|커밋|설치|배포|푸시|제거|교체|해결|점검|반영|정리)[을를]? ?(?:하겠습니다|할게요)
        (?:보|고치|만들|읽|찾)겠습니다|(?:볼|고칠)게요)\W{0,3}$
    """,
)

# Japanese has one form for "I will do" and "it does", so a long reply needs a word that puts it next.
NEXT_IN_JAPANESE = Phrases(
    ja="これから|今から|まず|次に|では|続いて|続けて|早速|すぐ|今すぐ|ので|てみま|ていきま"
)

# The intent is to talk, to hold back, or to behave in some way from now on.
NOT_WORK = Phrases(
    en=r"""
        (?:let me|allow me to|i'll|i will|going to
            let's) (?:now |just |also |briefly |quickly |first )?(?:know|explain|summari[sz]e|recap|clarify|be
            say|tell|think|put it|rephrase|answer|ask|note|stop|pause|leave|stay|stand|hold|keep(?! going)
            remember
            refrain|avoid|let|not|never|need|have to|wrap (?:\w+ )?up|inform|conclude|end|close|hand|skip
            consider|assume|treat|call|sign
            step back|give you|walk you|wait|sleep|see you|present|provide)\b
        (?:let me|let's) [^:]{1,60}: \w|myself:|look forward|a note\b|monitor|check with|either\W{0,3}$
        follow-up|future|going forward|moving forward|from (?:now|here) on|next (?:time|session|week)
        always\b
        later\W{0,3}$|tomorrow|for now|each time|every time|as we go|instead of asking|by default
        let me (?:reiterate|repeat|emphasi[sz]e|point out|elaborate|guess|apologi[sz]e|admit|hear|help)
        (?:before|after|on|for|with) (?:every|each|any)\b|separate (?:pr|pull|issue|ticket)
        in (?:english|chinese|japanese|korean|spanish|portuguese|french|german|russian)\W{0,3}$
    """,
    es=r"""
        explic|resum|saber\b|esper|dejar|en cuenta|a partir de ahora|en adelante|próxima vez|no voy
        en el futuro
    """,
    pt=r"""
        explic|resum|saber\b|aguard|deixar|parar\b|lembrar|a partir de agora|daqui p|próxima vez|não vou|ficar
    """,
    fr=r"expliqu|résum|savoir|attend|laisser|arrêter|désormais|dorénavant|à l'avenir|prochaine fois|rester",
    de=r"""
        erklär|zusammenfass|wissen|wart|künftig|zukünftig|in zukunft|ab (?:jetzt|sofort)|nicht|merken|achten
        melden|verfügung
    """,
    it=r"spieg|riassum|sapere|aspett|attend|d'ora in",
    nl=r"weten|uitleggen|wacht|voortaan",
    tr=r"bekl|bundan sonra",
    vi=r"chờ|đợi|không|từ giờ|lần sau",
    id=r"tunggu|menunggu|tidak|ingat",
    sv=r"veta|vänta|förklara",
    ru=r"объясн|подожд|жду|впредь|в дальнейшем|в следующий раз|в будущем|позже|потом\b|не \w+[ую]\b",
    zh=r"""
        解[释釋]|[总總][结結]|[说說]明一下|以[后後]|今[后後]|下次|[记記]住|注意|停|保持|不[会會再动動]
        到[这這]
        即可|就[能可]|[试試][试試]|[应應][该該]|每次
    """,
    ja=r"""
        今後|次回|以後|以降|説明|待[ちっつ]|後ほど|後で|自動|これ[でに]|により|(?<![私でず次れ])は
        [うくすつむる]と(?![いこ])|[時際]に|引き続き|^この.{0,20}で
    """,
    ko=r"앞으로|다음부터|다음에는|설명|기다리|대기|않겠|주의|명심|기억|마치겠|마무리|나중에",
)

# The act hangs on the user, or on something that is still running.
WAITING = Phrases(
    en=r"""
        ^(?:(?! so (?:that|it|the) ).){0,300}?\b(?<!see )(?<!check )(?<!verify )(?<!out )(?:if|when)\b
        whenever|once\b(?! more| again)
        unless|until
        as soon as|the moment|otherwise|afterwards|meanwhile|meantime|(?<!to )wait|in the background
        ^after\b|after (?:you|that|it|they|we|ci|lunch|approval|review)\b
        after .{1,50}(?:finish|complet|land|pass|merge|done|return)
        still running|say the word|say so|just say|let me know|tell me
        (?:give|send|ping|show) me(?! a (?:mom|sec|min))
        please(?! hold)|paste\b|reply\b
        your (?:go|ok|approval|answer|confirmation|call|signal|word|end|side|choice)
        ^(?!i |i'|let me ).{0,200}\b(?:and|then|or) i'll|^(?:confirm|pick|choose|share|send|approve)\b
        then[.!]?$|tomorrow|from there\b|you (?:can|could|want|need|prefer|should)
        report back|in (?:a few|about|~?\d+) ?(?:min|sec|hour|m\b|s\b)|check (?:back|in)\b
    """,
    es=r"""
        si (?:quieres|me|lo|te|prefieres|está|no)|^si\b|cuando|en cuanto
        ^(?!encontré|ya |veo |he ).{0,200} (?:y|que) (?:te |l[oa] )?voy|una vez
        avísame|dime|confírma
        segundo plano|por favor
        pásame|envíame|mándame
    """,
    pt=r"""
        se (?:você|quiser|preferir|sim|não)|^se\b|quando|assim que|(?:e|que) (?:eu )?vou|depois que
        me (?:avis|dig|diz|envi|mand)
        segundo plano
    """,
    fr=r"""
        si (?:tu|vous|oui|ça|c')|dès que|et je|quand|lorsque|une fois|dis-moi|dites-moi|arrière-plan
        (?:si|au) besoin|si nécessaire|(?:envoie|envoyez|donne|donnez)-moi
    """,
    de=r"""
        wenn|falls|sobald|nachdem|bescheid|hintergrund|bitte\b|danach|dann\b
        schicke?\b|sag mir|gib mir|bedarf
    """,
    it=r"se (?:vuoi|mi|preferisci)|appena|quando|dimmi|fammi sapere",
    nl=r"als (?:je|u|dat)|zodra|wanneer",
    pl=r"jeśli|jeżeli|gdy|kiedy|daj znać",
    tr=r"istersen|isterseniz|\w+[ıi]nc[ae]\b|sonra",
    vi=r"nếu|khi\b",
    id=r"jika|kalau|setelah|begitu",
    sv=r"om du|när\b",
    ru=r"""
        если|и я\b|могу|нужно -|по команде|когда|как только|после|скажи|дай(?:те)? знать|пришли|напиши
        подтверди|скинь|в фоне|хотите|хочешь
        при (?:необходимости|желании)|выб[еи]р(?:и|ай)|^будет|проверьте|попробуй|покажи
    """,
    uk=r"якщо|коли|щойно|після|скажи",
    zh=r"""
        如果|若|要是|的[话話]|(?<![然最])[后後](?!端|缀)|等|一旦|告[诉訴]我|[请請](?!求)|[随隨][时時]
        [发發][给給]?我|[说說]一[声聲]|需要我|[你您](?:确认|確認|先|来|可以)
        ^[你您]|[选選][一好]|[贴貼]
    """,
    ja=r"たら|れば|なら(?!な)|場合|次第|ください|下さい|いただけ|バックグラウンド|必要に応じ|後[、に]",
    ko=r"(?<![화측])면[ ,]|경우|대로|주세요|후에?[ ,]|뒤에?[ ,]|백그라운드",
)

# An earlier sentence that gives the next move to the user, or to a job.
HANDOVER = Phrases(
    en=r"""
        please\b|let me know|(?:tell|give|send|ping|show) me|say the word|say so|waiting|ready (?:to|when)
        in the background
        (?:is|are|still) running|(?:if|once|when) you\b|you(?:'ll)? (?:need|have) to
        your (?:go|approval|call|pick)
        ^(?:now |just )?(?:run|try|paste|confirm|pick|choose|share|send|approve|restart|reload|refresh
            log in)\b
    """,
    es=r"""
        avísame|dime|por favor|segundo plano|si quieres
        pásame|envíame|^prueba
    """,
    pt=r"""
        me (?:avis|dig|diz|envi|mand)|se quiser
        ^test[ae]\b
    """,
    fr=r"""
        di(?:te)?s-moi|arrière-plan|si (?:tu|vous)\b
        (?:envoie|envoyez)-moi
    """,
    de=r"""
        bescheid|bitte\b|hintergrund
        schicke?\b|^probier
    """,
    ru=r"""
        скажи|дай(?:те)? знать|пришли|подтверди|скинь|в фоне|пожалуйста
        проверьте|попробуй
    """,
    zh=r"""
        告[诉訴]我|[请請](?!求)|[后後]台|[发發][给給]?我|如果[你您需]
        [试試][试試]
    """,
    ja=r"ください|いただけ|バックグラウンド",
    ko=r"주세요|주시면|백그라운드",
)

# The agent takes the next step whatever came before, unless the sentence itself holds back.
AT_ONCE = Phrases(
    en=r"^(?!(?:if|once|when|while|after) ).{0,200}\blet me (?!know)(?!.{0,200}(?:again in|once \w))"
)

# A line that introduces a command as the agent's own next step.
OWN_COMMAND = Phrases(
    en=r"let me (?:now |first |quickly )?(?:run|execute|check|verify|search|test)\b.{0,120}:$"
)

# What comes after such a line is steps still to take, and not the thing promised.
LEADS_TO_STEPS = Phrases(
    en=rf"{_I_WILL} {_SOON}(?:do|make|apply|run|execute|start|proceed|fix|implement)\b.{{0,80}}:$"
)

# A last sentence that only comments on the intent before it.
AFTERTHOUGHT = Phrases(
    en=r"""
        ^(?:this|that|it)(?: will|'ll| should| won't| way)\b|^(?:then|after that),? i'll
        ^(?:just |give me )?(?:one|a) (?:moment|sec|minute)|^(?:hang on|hold on|stand by|here goes)
    """,
    es="^un momento",
    pt="^um momento",
    fr="^un (?:instant|moment)",
    de="^einen moment",
    ru="^(?:секунду|минуту|один момент)",
    zh="^请?稍[等候]",
    ja="^少々お待ち",
    ko="^잠시만",
)

# The user asked to hear what the agent would do, and for no more than that.
ONLY_TALK = Phrases(
    en=r"""
        (?:don't|do not) (?:\w+ ){1,4}yet|(?:don't|do not) (?:do|change|edit|touch|run|implement) anything
        from now on|in (?:the )?future|next time|going forward|^(?:please )?(?:always|never|remember)\b
        (?:just|only) (?:tell|explain|describe|outline|plan|answer|say|reply|respond)
        what(?:'s| is) (?:your|the) plan
        (?:what|how) (?:would|will) you\b|(?:reply|respond) with|(?:no|without|not use(?: any)?) tools
        (?:i'll|i will|^will|about to|going to|gonna) (?:\w+ )?(?:paste|send|share|upload|tell you)
        (?:i'll|will) let you know
        ^(?:please )?(?:translate|draft|proofread|rephrase)\b
        (?:write|draft) (?:\w+ ){0,3}(?:e-?mail|reply|letter)\b
    """,
    es=r"solo (?:dime|explica)|no hagas nada",
    pt=r"só (?:me )?(?:diga|explique)|não faça nada",
    fr=r"ne (?:fais|modifie) rien",
    de=r"noch nichts",
    ru=r"пока (?:ничего )?не (?:делай|меняй|трогай)",
    zh=r"以[后後]|[记記]住|先不要|先别|不要(?:改|动)",
    ja=r"今後|次回|まだ.{0,12}ないで",
    ko=r"앞으로|아직.{0,12}지 ?마",
)
