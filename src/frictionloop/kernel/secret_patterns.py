"""What secrets look like. Each row is a name, lower-case hints of which one must occur, a pattern and an example.

In an example, the part between « and » is the secret; `*` there stands for 12 random letters and digits, so that
no scanner takes this file for a leak. Every repeat is bounded or possessive: the text is untrusted.
"""

# A quoted value may hold spaces. A reference such as $TOKEN or <your key> is not a secret.
_VALUE = r"""(?:"(?![$<])([^"\n]{1,400})"|'(?![$<])([^'\n]{1,400})'|\\?["']?(?![$<{=-])([^\s"'`\\&;]++))"""
# For where ordinary words also stand: the value has a digit, or is too long to be a word.
_ODD_VALUE = r"""["'`]?(?![$<{/])((?=[^\s"'`]{0,80}?\d)[^\s"'`,;]{6,}+|[\w+/=-]{20,}+)"""
# What code puts after such a name: a type, a constant, or an expression such as `self.token` or `getenv(`.
_NOT_CODE = (
    r"(?!(?:str|string|bool|boolean|int|none|null|nil|true|false|undefined|required|optional|password|token|secret)"
    r"(?![\w!@#$%^*.-])|(?:self|this|os|process|settings|config|args|state)\.[a-z_]|[a-z_.]{1,40}\()"
)
_PASSWORD = r"(?:pass(?:word|wd|phrase|code)|wachtwoord)"
_KEY = r"(?:api|access|secret|private|signing|encryption|license|account|master|auth|app|client|session)[_ -]?key"
_NAME = rf"(?:{_PASSWORD}|secret|token|credentials?|{_KEY})"
_NAME_HINTS = ("pass", "wachtwoord", "secret", "token", "credential", "key")

PATTERNS: list[tuple[str, tuple[str, ...], str, str]] = [
    (
        "private key",
        ("private key",),
        r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:[^-]++|-(?!----))*+(?:-----END [A-Z ]{0,50}-----)?",
        "«-----BEGIN RSA PRIVATE KEY-----\n**\n**\n-----END RSA PRIVATE KEY-----»",
    ),
    ("password in a URL", ("://",), r"://[^\s/:@]{0,100}:(?!\$|\d+/)([^\s]{1,200})@", "postgres://demo:«f@kepw»@db/x"),
    ("token as a URL's user", ("://",), r"://([\w-]{20,200})@", "https://«**»@example.invalid/x.git"),
    ("signed URL", ("sig", "key="), r"(?i)[?&](?:key|sig|[\w-]{0,20}signature)=([^\s&\"']{8,})", "/a?sig=«*»&b=1"),
    (
        "webhook",
        ("hooks.slack", "/webhooks/"),
        r"(?:hooks\.slack\.com/\w{1,20}|discord(?:app)?\.com/api/webhooks)/([\w/-]++)",
        "https://hooks.slack.com/services/«T01/B01/**»",
    ),
    (
        "authorization header",
        ("authorization",),
        r"(?i)authorization[\"']? ?[:=] ?[\"']?(?:(?:bearer|basic|token|digest) )?+(?![$<])([\w+/=.~-]{8,}+)",
        "Authorization: Basic «*==»",
    ),
    ("bearer token", ("bearer ",), rf"(?i)bearer {_ODD_VALUE}", "send Bearer «*» with it"),
    ("cookie", ("cookie",), r"(?i)(?:cookie: ?|--cookie [\"']?)[\w.-]{1,60}=([^\n\"']++)", "Cookie: sid=«*; b=2»"),
    ("JSON web token", ("eyj",), r"\beyJ[\w-]{8,}+\.[\w-]{8,}+(?:\.[\w-]*+)?", "«eyJ*.eyJ*.*»"),
    (
        "environment variable",
        ("key", "token", "secret", "pass", "pw", "pin=", "auth=", "salt=", "dsn=", "credential"),
        r"(?:KEY|TOKEN|SECRET|PASS(?:WORD|WD|PHRASE)?|_PWD?|(?<![A-Z])PIN|AUTH|SALT|DSN|CREDENTIALS?)"
        rf"(?:_(?!PATH|FILE|DIR|NAME|URL)[A-Z0-9]{{1,12}}){{0,2}} ?= ?{_VALUE}",
        "DEMO_PIN=«000111» ./deploy",
    ),
    (
        "assignment",
        (*_NAME_HINTS, "pwd="),
        rf"(?i)(?:{_NAME}|;pwd)(?:=| = (?=[\"'])){_NOT_CODE}{_VALUE}",
        "?api_key=«abc»&x=1",
    ),
    (
        "quoted field",
        _NAME_HINTS,
        rf"""(?i){_NAME}\\?["']? ?(?::|=>) ?\\?["'](?![$<])([^"'\n\\]{{1,400}})""",
        '{"password": "«two words»"}',
    ),
    ("password field", ("pass", "wachtwoord"), rf"(?i){_PASSWORD}: ?+{_NOT_CODE}{_VALUE}", "password: «hunter»"),
    (
        "named in a sentence",
        _NAME_HINTS,
        rf"(?i){_NAME}(?: ?[:=]| is:?| was| to)? {_ODD_VALUE}",
        "the admin password is «hunter22» for now",
    ),
    ("PIN", ("pin",), r"(?i)\bpin(?: code| is|:){0,2} (\d{4,12})\b", "the PIN is «4821»"),
    (
        "named in Chinese, Japanese or Korean",
        ("密", "パスワード", "トークン", "비밀번호", "토큰"),
        r"(?:密[码碼钥鑰]|パスワード|トークン|비밀번호|토큰)[是为為は는은:： ]{1,3}([!-~]{6,}+)",
        "密码是 «hunter22»",
    ),
    ("flag", _NAME_HINTS, rf"(?i)--(?:[a-z]{{1,20}}-){{0,3}}(?:{_NAME}|pass) {_VALUE}", "./deploy --token «fake-abc»"),
    ("PIN flag", ("--pin", "--otp"), r"--(?:pin|otp)[ =](\d++)", "npm publish --otp «123456»"),
    ("curl user", ("curl",), r"(?<!\S)(?:-u ?|--user[ =])[\"']?[^\s:]{0,80}:(?!\$)([^\s\"']++)", "curl -u me:«pw» x"),
    ("mysql -p", ("mysql", "mariadb"), rf"(?:mysql|mariadb)[^\n|;&]{{0,200}}? -p{_VALUE}", "mysql -u root -p«pw» db"),
    (
        "short password flag",
        ("sshpass", " login", "mongo", "redis-cli"),
        rf"(?:(?:sshpass| login|mongo\w*+)[^\n|;&]{{0,200}}? -p|redis-cli[^\n|;&]{{0,200}}? -a) ?{_VALUE}",
        "docker login -u me -p «pw»",
    ),
    ("AWS key id", ("akia", "asia"), r"\bA[KS]IA[A-Z0-9]{16}\b", "«AKIAIOSFODNN7EXAMPLE»"),
    ("Google key", ("aiza", "ya29.", "gocspx"), r"\b(?:AIza|ya29\.|GOCSPX-)[\w-]{20,}+", "«AIza***»"),
    ("sk- key", ("sk-",), r"\bsk-(?=[\w-]{0,60}?[\dA-Z]|ant-|proj-)[\w-]{16,}+", "«sk-ant-api03-***»"),
    ("Slack token", ("xox", "xapp-"), r"\b(?:xox[a-z]|xapp)-[\w-]{10,}+", "«xoxb-1234-**»"),
    ("Stripe key", ("k_live_", "k_test_"), r"\b[sr]k_(?:live|test)_\w{10,}+", "«sk_live_**»"),
    (
        "GitHub token",
        ("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat"),
        r"\b(?:gh[pousr]|github_pat)_\w{20,}+",
        "«ghp_***»",
    ),
    (
        "prefixed token",
        ("glpat-", "npm_", "pypi-", "hf_", "whsec_", "shpat_", "_v1_", "lin_api_", "gsk_", "xai-", "sbp_", "hvs."),
        r"\b(?:glpat-|npm_|pypi-|hf_|whsec_|shpat_|do[por]_v1_|lin_api_|gsk_|xai-|sbp_|hvs\.)"
        r"(?=[\w-]{0,60}?[\dA-Z])[\w-]{20,}+",
        "«glpat-**»",
    ),
    ("SendGrid key", ("sg.",), r"\bSG\.[\w-]{16,}+\.[\w-]{16,}+", "«SG.**.***»"),
    ("Telegram bot token", (":aa",), r"\d{8,10}:AA[\w-]{30,}+", "«123456789:AA***»"),
]

# 32 or more letters of both cases with digits scattered among them. A commit hash or a long name is not that.
RANDOM_RUN = (
    r"(?<![A-Za-z0-9])(?=[A-Za-z0-9]{32})(?=[a-z0-9]*+[A-Z])(?=[A-Z0-9]*+[a-z])"
    r"(?:[A-Za-z]*+[0-9]++){3,}+[A-Za-z]*+"
)
