"""Keys that are known by their form alone. As in `secret_patterns`, time is linear on hostile text."""

from beast_ledger.models.text.patterns import lazy
from beast_ledger.models.text.secret_looks import is_random

# How a key opens, and what follows. An opening has no look-around, so that any engine can search for it.
_VENDORS = (
    (rb"sk-(?:ant|proj|svcacct|admin|or)-", rb"[\w-]{16,}+"),
    (rb"sk-", rb"(?=[\w-]{0,64}[0-9A-Z])(?=[\w-]{0,32}[A-Za-z0-9]{16})[\w-]{20,}+"),
    (rb"[sr]k_(?:live|test|prod)_", rb"\w{16,}+"),
    (rb"whsec_|github_pat_", rb"\w{20,}+"),
    (rb"gh[pousr]_", rb"[A-Za-z0-9]{20,}+"),
    (rb"gl(?:pat|rt|dt|ptt|cbt|ffct|ft|imt|agent|oas|soat)-", rb"[\w-]{16,}+(?:\.\w{2,9}){0,2}"),
    (rb"xox[abceoprs]-|xapp-\d", rb"[\w-]{14,}+"),
    (rb"xoxd-|sntrys_|FlyV1[ ]", rb"[\w+/=%,-]{20,}+"),
    (rb"AKIA|ASIA|ABIA|ACCA", rb"[A-Z0-9]{16}(?![A-Za-z0-9])"),
    (rb"AIza", rb"[\w-]{30,}+"),
    (rb"(?:npm|hf|gsk|r8|shpat|shpss|dop_v1|lin_api|ntn|tvly|nfp)_", rb"[A-Za-z0-9]{28,}+"),
    (rb"pplx-", rb"[A-Za-z0-9]{32,}+"),
    (rb"GOCSPX-|pypi-Ag|dckr_pat_|tskey-|sb_secret_", rb"[\w-]{20,}+"),
    (rb"dapi[0-9a-f]{4}", rb"[0-9a-f]{28}"),
    (rb"AGE-SECRET-KEY-1", rb"[A-Z0-9]{40,}+"),
    (rb"AA[\w-]{6}", rb"(?<=\d{6}:.{8})[\w-]{24,}+"),
    (rb"(?:ya29|hvs)\.", rb"[\w.-]{20,}+"),
    (rb"eyJ", rb"(?<![_-]eyJ)[\w-]{8,1024}+\.[\w-]{8,}+\.[\w-]*+"),
)
# Other vendors' keys open so. Some openings are also words, so what follows must look random.
_PREFIXES = b"""
    4b1d ABSK AIK_ AKCp API- AQ. AQVN ATAT AstraCS: BBDC- BSA CCDB1_ CCIPAT_ CCIPRJ_ CLOJARS_ EAAA EAAC
    EAAM EXO EZAK EZTK FLWSECK GR1348941 HRKU- NRAK- NRII- PMAK- PMAT- SWMKEY- SWMTKN- ZXlK aact_ al-
    api_live. api_live_ api_org_ apify_api_ apk_ bedrock-api-key- bkaa_ bkaj_ bkar_ bkct_ bkpat_ bkps_
    bkpt_ bkua_ cfat_ cfut_ cmVmd cnvca cog_ configcat-sdk- csa_ csk- dckr_oat_ ddo_ ddp_ doo_v1_ dor_v1_
    dp.pt. dp.st. dt0c01. duffel_ dvc_ endr+ essu_ eyJrIjoi eyJtaXJv figd_ fio-u- fm2_ gcntfy- glc_ glsa_
    hvb. ico- ion_ lip_ llx- lsv2_ mdb_sa_sk_ mercury_production_ mergify_application_key_ mlsn. napi_
    nvapi- nyk_ ops_eyJ os_v2_ p8e- pa- packagist_ pat. pcsk_ pdl_live_ persona_production_ phx_ pina_
    pnu_ polar_ prf_ pscale_pw_ pscale_tkn_ pscale_oauth_ pul- ramp_sec_ rdme_ re_ rnd_ rootly_ rpa_
    rubygems_ s-s4t2 samsara_api_ sat. SG. sbp_ sgp_ sha256~ shippo_ shpca_ shppa_ sk- sk_ sm_aat_ sm_pat_
    sm_sat_ sntryu_ sq0atp- sq0csp- sqa_ sqp_ squ_ tfp_ tgp_v1_ tk-us- tss_ ucat_ unkey_ vca_ vci_ vck_
    vcp_ vcr_ vtwn_ waka_ wandb_v1_ wrka- wrkaeu- xai- xkeysib- xnd_ zpka_
"""
_PREFIX = b"|".join(_PREFIXES.replace(b".", rb"\.").replace(b"+", rb"\+").split())
# Keys that are told by their whole form. Each has a part that any engine can search for.
_FORMS = (
    (rb"A3-[A-Z0-9]{6}-", rb"A3-[A-Z0-9]{6}(?:-[A-Z0-9]{5,11}){4,5}"),
    (rb"SK[0-9a-fA-F]{8}", rb"SK[0-9a-fA-F]{32}\b"),
    (rb"\dQ~", rb"[\w~.]{3}\dQ~[\w~.-]{31,}+"),
    (rb"\.atlasv1\.", rb"\w{14}\.atlasv1\.[\w=-]{60,}+"),
    (rb"_mmk", rb"\w{36}_mmk"),
    (rb"v1\.0-", rb"v1\.0-[0-9a-f]{24}-[0-9a-f]{100,}+"),
    (rb"\w!\w\w", rb"00\w{13}![\w.-]{80,}+"),
    (rb"\w==:\w", rb"[\w+/]{22}==:\w{32}"),
    (rb"\d\d\d[|%]\w", rb"\d{15,16}[|%][\w-]{27,}+"),
    (rb"\.acc[_-]", rb"\w{8,40}\.\w{4,6}\.acc[_-][\w-]{10,32}\.[\w+/=-]{30,}+"),
    (rb"\.[0-9a-f]{13}", rb"pat\w{14}\.[0-9a-f]{64}"),
    (rb"[0-9a-fA-F]{13}\.\w", rb"[0-9a-fA-F]{32}\.[A-Za-z0-9]{16}\b"),
    (rb"_session=", rb"(?<=_session=)[0-9a-z]{32}\b"),
)
VENDOR_CLUE = rb"(?:^|[^a-z]|\\[nrt]|[\d\[]m)(?:%s|%s)|%s" % (
    b"|".join(opening for opening, _ in _VENDORS),
    _PREFIX,
    b"|".join(part for part, _ in _FORMS),
)
# A key may follow an escape such as `\n`, `%3D` or a colour code, though those end in a letter.
_VENDOR_KEY = rb"""(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%%[23][0-9A-F])|(?<=[\d\[][mK]))
    (?:%s|%s|(?<![\w+-])(?:%s)(?P<random>[\w+/=.-]{15,}[\w=]))""" % (
    b"|".join(b"(?:%s)%s" % vendor for vendor in _VENDORS),
    b"|".join(form for _, form in _FORMS),
    _PREFIX,
)
_PATTERN = lazy(b"(?x)" + _VENDOR_KEY)


def vendor_keys(data: bytes, start: int, end: int) -> list[tuple[int, int]]:
    matches = _PATTERN().finditer(data, start, end)
    return [match.span() for match in matches if not match["random"] or is_random(match["random"])]
