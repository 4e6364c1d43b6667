"""Where secrets stand in text. All repeats are bounded or possessive, so time is linear on hostile text."""

PRIVATE_KEY = rb"""-----BEGIN[ A-Z0-9]{0,30}PRIVATE[ ]KEY(?:[ ]BLOCK)?-----(?![\[(])
    (?:(?:(?!-----(?:BEGIN|END))[\s\S]){0,16384}+-----END[ A-Z0-9]{0,40}-----
    |(?:(?:\s|\\n|\d{1,6}(?:\t|\xe2\x86\x92)){0,16}+[A-Za-z0-9+/=]{16,}+)++)"""
# Turns text into its kinds of character: `a`, `A` and `0`.
ALPHABET = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
KINDS = bytes.maketrans(ALPHABET, b"a" * 26 + b"A" * 26 + b"0" * 10)

_COLOUR = rb"(?:\x1b\[[\d;]{0,12}m){0,2}+"
_ABOUT_IT = rb"""_?(?:file|path|dir|ur[il]|name|len|min|max|ids?\b|type|hash|count|field|regex|pattern
    |expir|ttl|prompt|label|header|limit|usage|reset|env|var|storage|prefix|endpoint)"""
_SUFFIX = rb"(?:\d|[_-]data|_(?!%s)[a-z\d]{1,12}+)?" % _ABOUT_IT
_SEPARATOR = (
    rb"""(?:
      :?[ ]?(?!%s)[&\w\[\]?]{3,16}[ ]?=(?=[ ]?["'])  # After a type.
    | [:?]= | => | =(?!=) | :(?!:)(?:\*\*)?
    | ,?\s{0,24}"?value"?:  # After `name:`, as Kubernetes has it.
    | (?P<comma>,)(?=[ ]?["'])
)"""
    % _ABOUT_IT
)
_VALUE = rb"""(?:b?\\?"(?P<double>[^"\n]{1,4096}?)\\?" | '(?P<single>[^'\n]{1,4096})'
    | \\?["'`]?(?P<bare>[^\s"'`\\\x1b]++))"""
# A YAML block, also where its line ends are escaped, or its lines numbered or in a diff.
_NEXT_LINE = rb"(?:\r?\n|\\n)(?:[ ]{0,8}\d{1,6}(?:\t|\xe2\x86\x92)|[+-])?+"
_BLOCK = rb"""[|>][\d+-]{0,2}[ ]{0,8}%(next)s(?P<indent>[ ]{1,64}+)
    (?P<block>%(line)s(?:%(next)s(?P=indent)%(line)s)*+) | """ % {
    b"next": _NEXT_LINE,
    b"line": rb"(?:[^\r\n\\]|\\(?!n))++",
}
_ASSIGNED = (
    _SUFFIX
    + rb"""(?:\\?["'])?\]?"""
    + _COLOUR
    + rb"[ \t]{0,16}"
    + _SEPARATOR
    + rb"[ \t]{0,16}"
    + _COLOUR
    + b"(?:%s%s)" % (_BLOCK, _VALUE)
)
_WORD = rb"""["']?(?P<secret>[^\s"'-][^\s"']*+)"""
_TOKEN = rb"""["']?(?P<secret>[\w.~+/=-]{12,}+)"""

# These are matched in lower-cased text, each only where its literal occurs.
# A name and what is assigned to it, which may be code. True where even a plain word would be a secret.
ASSIGNMENTS = {
    b"pass": (rb"pass(?:word|wd(?<!/passwd)|phrase)?" + _ASSIGNED, True),
    b"pwd": (rb"pwd(?<=[;_]pwd)" + _ASSIGNED, True),
    b"secret": (rb"secret(?:[_-]?(?:access[_-]?)?key)?" + _ASSIGNED, True),
    b"token": (rb"token" + _ASSIGNED, False),
    b"key": (
        rb"key(?:(?<=[_-]key)|(?<=apikey)|(?<=accesskey)|(?<=privatekey)|(?<=accountkey))" + _ASSIGNED,
        False,
    ),
    b"credential": (rb"credentials?" + _ASSIGNED, False),
}
_QUOTED = rb"""(?P<quote>["'])(?P<quoted>[^\n"']{1,256})(?P=quote)"""
# A program, and the option that gives it a password.
PASSWORD_OPTIONS = {
    b"-p": (b"mysql", b"mariadb"),
    b"-p ": (b"login ", b"mongo ", b"mongosh ", b"mongodump ", b"mongorestore "),
    b"-P ": (b"sqlcmd ", b"bcp ", b"mosquitto_", b"zip ", b"ipmitool "),
    b"-a ": (b"redis-cli ", b"valkey-cli ", b"redis-benchmark "),
    b"-w ": (b"ldapsearch ", b"ldapadd ", b"ldapmodify ", b"ldapwhoami ", b"add-generic-password "),
    b"-k ": (b"openssl ",),
    b"-u ": (b"curl ",),
    b"--user ": (b"curl ",),
    b"--user=": (b"curl ",),
}
OPTION = rb"""-(?<=[ ]-)(?:(?P<login>u[ ]|-user[ =])["']?[^\s:"']{0,64}:|(?P<option>[pawk][ ]|p))""" + _WORD
PIPED = rb"""echo[ ](?:-n[ ])?["']?(?P<secret>[^\s"'|]{1,256}+)["']?[ ]?\|[ ]?
    (?:sudo[ ]-k?s|(?:sudo[ ])?chpasswd|[^\n|;&]{0,200}?--(?:password-stdin|with-token))"""
# Places where whatever stands is a secret.
PLACES = {
    b"://": rb"""://(?:
          [^\s/:@"']{0,128}+:(?!\d{1,5}[/?\#]|\]\+)
          (?P<secret>[^\s"'@]{1,256}+(?:@[^\s"'@/]{1,64}+(?=@)){0,4})@
        | (?P<user>\w{24,128}+)@
        | (?:hooks\.slack\.com/\w{8,9}|discord\.com/api/webhooks|\w{1,64}\.webhook\.office\.com)
          /(?P<hook>[\w/@+-]{20,}+))""",
    b"pass": rb"""pass(?:word(?:(?<=--password)|(?<=[a-z]-password)(?=[ ]\S{0,32}\d)|(?<=[ ]-password)
        | (?<=with[ ]password)(?=[ ]') | (?<=_password)(?=[ ]\S{0,32}\d))[ ]
        | phrase(?<=--passphrase)[ ] | (?<=sshpass)[ ]-p[ ]?
        | (?:(?<=--pass)(?![ ]\d{1,2}\b)|(?<=-storepass)|(?<=-keypass)|(?<=requirepass))[ ]
        | (?:in|out)?[ ]pass:
        | wd(?<=htpasswd)[ ]-[a-z]{0,4}b[a-z]{0,4}[ ](?:\S{1,256}[ ]){1,2}(?=\S++[ ]?(?:$|[\n|;&>]))
        | word"[ ]value=)"""
    + _WORD
    + rb"|password>(?P<element>[^<>\s]{1,256})</",
    b"identified ": rb"identified[ ](?:with[ ]\w{1,32}[ ])?by[ ]" + _QUOTED,
    b"securestring": rb"securestring[ ](?:-string[ ])?" + _QUOTED,
    b"secret": rb"""secret(?:(?:_access_key|(?<=-secret)(?=[ ]\S{0,32}\d)
          |[ ]set[ ]\w{1,64}[ ](?:-b|--body))[ ]%s
        | (?<=kind:[ ]secret)\b(?:(?!kind:)[\s\S]){0,1000}?data(?<!metadata):%s  # Kubernetes.
          (?P<indent>[ ]{1,64}+)(?P<values>[\w.-]++:[^\n]*+(?:%s(?P=indent)[^\n]++)*+))"""
    % (_TOKEN, _NEXT_LINE, _NEXT_LINE),
    b"token": rb"token(?<=--token)[ ]" + _TOKEN,
    b"key": rb"key(?<=--api-key)[ ]" + _TOKEN,
    b"bearer ": rb"bearer[ ](?=[\w.~+/=-]{16}|[a-z]{0,8}\d)" + _TOKEN,
    b"auth": rb"""auth(?:orization\\?["']?[:=][ ]{0,4}\\?["']?(?:basic|token|bearer)[ ]
        | "(?<="auth"):[ ]?"(?=[\w+/=]{16}))(?P<secret>[\w.~+/=-]{8,}+)""",
    b"cookie: ": rb"""cookie:[ ][\w-]{1,64}=(?P<secret>[^\n"']{8,}+)""",
}

_SAID = rb"""[*`"']{0,3}(?P<%s>[^\s*`"'\\][^\s`"'\\]{3,127}+)"""
_RANDOM = (
    rb"""(?:[*`"']{0,3}(?:(?:[ ](?:for|of)[ ]\S{1,32})?[ ](?:is|was|to):?)?[ ]
    | (?!%s)[\w-]{0,16}+[*`"'\\\]]{0,3}[ ]?(?:=>|[:=]))
    [\s*`"'\\]{0,4}(?P<random>[\w+/-][\w+/=.~:%%-]{13,}[\w=])"""
    % _ABOUT_IT
)
_FOREIGN_PASSWORDS = ("密码", "密碼", "パスワード", "비밀번호", "ароль", "contraseña")
_FOREIGN_IS = "(?:[ ]?(?:是|为|為|は|는|：|:|—)|[ ](?:es|é|est|ist|lautet)[ ]|[ ])[ ]?".encode()
# A secret that a sentence or a loose name may be giving. The group's name says what the value must look like.
MENTIONS = {
    b"pass": rb"""pass(?:word|phrase|code)(?:
          (?:[ ](?:for|of|on|to)(?:[ ][^\s,;]{1,40}+){1,3}?)?
          [ ](?:is|was|to|as|(?:should|will|must)[ ]be)(?:[ ](?:now|still|just|set[ ]to))?:?[ ]
          (?:(?P<quote>["'`])(?P<phrase>[^\n"'`]{4,128})(?P=quote) | %s)
        | (?:[ ]|:[ ]{0,8}%s[ ]{1,64}+)%s)
        | pass(?:wort|e(?<=mot[ ]de[ ]passe))%s%s"""
    % (_SAID % b"word", _NEXT_LINE, _SAID % b"odd", _FOREIGN_IS, _SAID % b"odd2"),
    **{word.encode(): word.encode() + _FOREIGN_IS + _SAID % b"odd" for word in _FOREIGN_PASSWORDS},
    b"key": rb"""key(?<!cache.key)(?<!cachekey)(?<!public.key)(?<!publickey)(?<!pubkey)(?<!subkey)
        (?<!sort.key)(?<!host.key)(?<!idempotency.key)(?!word|frame)
        (?:(?<=\wkey)|(?<=\w[_-]key)|(?<=[?&]key)|(?<=api[ ]key)|(?<=access[ ]key)|(?<=secret[ ]key)
        |(?<=private[ ]key)|(?<=license[ ]key)|(?<=my[ ]key)|(?<=the[ ]key)(?=[ ]is))"""
    + _RANDOM,
    b"token": rb"token(?!iz|s)" + _RANDOM,
    b"secret": rb"secret" + _RANDOM,
    b"auth": rb"auth(?:orization)?(?![\w-])" + _RANDOM,
}

# Most texts hold some literal. The quick scanner runs a rule only where its narrower clue matches too.
_THEN_VALUE = (
    rb"""(?:[*`"']* |[\w-]*[*`"'\\\]]* ?[:=]>?)[\s*`"'\\]*(?:(?:for|of|is|was|to)\b|[\w+/=.~:%-]{6})"""
)
THEN_ASSIGNED = rb"""[\w\[\]&?"'\\-]*(?:(?:[ \t]+[&\w\[\]?]* ?)?(?:[:=\x1b]|, ?["'])|[\s,]*"?value)"""
OPTION_CLUE = b"|".join(program for programs in PASSWORD_OPTIONS.values() for program in programs)
PIPED_CLUE = rb"\| ?(?:sudo|chpasswd)|--password-stdin|--with-token"
PLACE_CLUES = {
    b"://": rb"://(?:[^\s/:@]*[:@]|hooks\.slack|discord|\w+\.webhook)",
    b"pass": rb"pass(?:w|phrase|in |out | pass:)|(?:-|ssh|store|key|require)pass",
    b"secret": rb"secret(?:_access_key | set )|-secret |kind: secret",
    b"token": rb"--token ",
    b"key": rb"--api-key ",
    b"auth": rb"authorization|\"auth\"",
}
MENTION_CLUES = {
    b"pass": rb"pass(?:wor[dt]|phrase|code)|mot de passe",
    **{name: name + _THEN_VALUE for name in (b"key", b"token", b"secret")},
    b"auth": rb"auth(?:orization)?" + _THEN_VALUE,
}
