"""What secrets look like. All repeats are bounded or possessive, so time is linear on hostile text."""

# How a key opens, and what follows. An opening has no look-around, so that any engine can search for it.
_VENDORS = (
    (rb"sk-(?:ant|proj|svcacct|admin|or)-", rb"[\w-]{16,}+"),
    (rb"sk-", rb"(?=[\w-]{0,64}[0-9A-Z])(?=[\w-]{0,32}[A-Za-z0-9]{16})[\w-]{20,}+"),
    (rb"[sr]k_(?:live|test)_", rb"\w{16,}+"),
    (rb"whsec_|github_pat_", rb"\w{20,}+"),
    (rb"gh[pousr]_", rb"[A-Za-z0-9]{20,}+"),
    (rb"gl(?:pat|rt|dt|ptt)-", rb"[\w-]{16,}+"),
    (rb"xox[abeoprs]-|xapp-\d-", rb"[\w-]{14,}+"),
    (rb"AKIA|ASIA", rb"[A-Z0-9]{16}(?![A-Za-z0-9])"),
    (rb"AIza", rb"[\w-]{30,}+"),
    (rb"(?:npm|hf|gsk|r8|sbp|shpat|shpss|dop_v1|lin_api|ntn|figd|tvly|nfp)_", rb"[A-Za-z0-9]{28,}+"),
    (rb"(?:xai|pplx)-", rb"[A-Za-z0-9]{32,}+"),
    (rb"GOCSPX-|pypi-Ag|dckr_pat_|tskey-|sb_secret_|sntrys_", rb"[\w-]{20,}+"),
    (rb"dapi[0-9a-f]{4}", rb"[0-9a-f]{28}"),
    (rb"AGE-SECRET-KEY-1", rb"[A-Z0-9]{40,}+"),
    (rb"AA[\w-]{6}", rb"(?<=\d{6}:.{8})[\w-]{24,}+"),
    (rb"(?:ya29|hvs)\.", rb"[\w.-]{20,}+"),
    (rb"SG\.", rb"[\w-]{16,64}\.[\w-]{16,}+"),
    (rb"eyJ", rb"(?<![_-]eyJ)[\w-]{8,1024}+\.[\w-]{8,}+\.[\w-]*+"),
)
VENDOR_OPENING = b"|".join(opening for opening, _ in _VENDORS)
# A key may follow an escape such as `\n`, `%3D` or a colour code, though those end in a letter.
VENDOR_KEY = rb"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%%[23][0-9A-F])|(?<=[\d\[][mK]))(?:%s)" % b"|".join(
    b"(?:%s)%s" % vendor for vendor in _VENDORS
)
PRIVATE_KEY = rb"""-----BEGIN[ A-Z0-9]{0,30}PRIVATE[ ]KEY(?:[ ]BLOCK)?-----
    (?:(?:(?!-----(?:BEGIN|END))[\s\S]){0,16384}+-----END[ A-Z0-9]{0,40}-----
    |(?:(?:\s|\\n|\d{1,6}(?:\t|\xe2\x86\x92)){0,16}+[A-Za-z0-9+/=]{16,}+)++)"""

_COLOUR = rb"(?:\x1b\[[\d;]{0,12}m){0,2}+"
_SUFFIX = rb"""(?:\d|[_-]data|_(?!file|path|dir|ur[il]|name|len|min|max|ids?\b|type|hash|count|field
    |regex|pattern|expir|ttl|prompt|label|header|limit|usage|reset|env|var)[a-z\d]{1,12}+)?"""
_SEPARATOR = rb"""(?:
      :?[ ]?[&\w\[\]?]{3,16}[ ]?=(?=[ ]?["'])  # After a type.
    | [:?]= | => | =(?!=) | :(?!:)(?:\*\*)?
    | ,?\s{0,24}"?value"?:  # After `name:`, as Kubernetes has it.
    | (?P<comma>,)(?=[ ]?["'])
)"""
_VALUE = rb"""(?:b?\\?"(?P<double>[^"\n]{1,4096}?)\\?" | '(?P<single>[^'\n]{1,4096})'
    | \\?["'`]?(?P<bare>[^\s"'`\\\x1b]++))"""
_ASSIGNED = (
    _SUFFIX
    + rb"""(?:\\?["'])?\]?"""
    + _COLOUR
    + rb"[ \t]{0,16}"
    + _SEPARATOR
    + rb"[ \t]{0,16}"
    + _COLOUR
    + _VALUE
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
# Places where whatever stands is a secret.
PLACES = {
    b"://": rb"""://(?:
          [^\s/:@"']{0,128}+:(?!\d{1,5}[/?\#])(?P<secret>[^\s"'@]{1,256}+(?:@[^\s"'@/]{1,64}+(?=@)){0,4})@
        | (?P<user>\w{24,128}+)@
        | (?:hooks\.slack\.com/services|discord\.com/api/webhooks)/(?P<hook>[\w/-]{20,}+))""",
    b"pass": rb"""pass(?:word(?:(?<=--password)|(?<=with[ ]password)(?=[ ]')
        | (?<=_password)(?=[ ]\S{0,32}\d))[ ]
        | phrase(?<=--passphrase)[ ] | (?<=sshpass)[ ]-p[ ]?)"""
    + _WORD
    + rb"|password>(?P<element>[^<>\s]{1,256})</",
    b"secret": rb"secret_access_key[ ]" + _TOKEN,
    b"token": rb"token(?<=--token)[ ]" + _TOKEN,
    b"key": rb"key(?<=--api-key)[ ]" + _TOKEN,
    b"bearer ": rb"bearer[ ](?=[\w.~+/=-]{16}|[a-z]{0,8}\d)" + _TOKEN,
    b"auth": rb"""auth(?:orization\\?["']?[:=][ ]{0,4}\\?["']?(?:basic|token|bearer)[ ]
        | "(?<="auth"):[ ]?"(?=[\w+/=]{16}))(?P<secret>[\w.~+/=-]{8,}+)""",
    b"curl ": rb"""curl[ ][^\n|;&]{0,200}?(?:-u|--user)[ ]["']?[^\s:"']{1,64}:(?P<secret>[^\s"']++)""",
    b"cookie: ": rb"""cookie:[ ][\w-]{1,64}=(?P<secret>[^\n"']{8,}+)""",
    b"mysql": rb"""mysql\w{0,8}[ ][^\n|;&]{0,200}?(?<=[ ])-p""" + _WORD,
    b"login ": rb"""login[ ](?:[^\n|;&]{0,200}?(?<=[ ])-p[ ]|\S{1,64}[ ]password[ ](?=\S{0,32}\d))""" + _WORD,
}
