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
# For where code and paths also stand: a UUID, or a long value with a stretch of letters and digits mixed.
_RANDOM_VALUE = (
    r"(?![./])(?=[\w+/.~-]{0,60}?(?:(?=[^\W_]{12})[A-Za-z]{0,20}+\d++[A-Za-z]++\d|[0-9a-f]{8}-[0-9a-f]{4}-))"
    r"([\w+/=.~-]{16,}+)"
)
# What may stand between a name and such a value: punctuation, colour codes, a type or a word that announces it.
_BETWEEN = r"(?:\x1b\[[\d;]{1,12}m|%3[ad]|[\s\"'`*:=,>\]_-]|\b(?:is|provided|string|str)\b|base|data){1,12}?"
_PASSWORD = r"(?:pass(?:word|wd|phrase|code|wort)|wachtwoord|contraseña|senha|mot de passe|пароль)"
_PASSWORD_HINTS = ("passw", "passphrase", "passcode", "de passe", "wachtwoord", "contraseña", "senha", "ароль")
_KEY = r"(?:api|access|secret|private|signing|encryption|license|account|master|auth|app|client|session)[_ -]?key"
_NAME = rf"(?:{_PASSWORD}|secret|token|credentials?|{_KEY})"
_NAME_HINTS = (*_PASSWORD_HINTS, "secret", "token", "credential", "key")

PATTERNS: list[tuple[str, tuple[str, ...], str, str]] = [
    (
        "private key",
        ("private key",),
        r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:[^-]++|-(?!----))*+(?:-----END [A-Z ]{0,50}-----)?",
        "«-----BEGIN RSA PRIVATE KEY-----\n**\n**\n-----END RSA PRIVATE KEY-----»",
    ),
    ("password in a URL", ("://",), r"://[^\s/:@]{0,100}:(?!\$|\d+/)([^\s]{1,200})@", "postgres://demo:«f@kepw»@db/x"),
    ("token as a URL's user", ("://",), r"://([\w-]{20,200})@", "https://«**»@example.invalid/x.git"),
    (
        "signed URL",
        ("sig=", "signature=", "key="),
        r"(?i)[?&](?:key|sig|[\w-]{0,20}signature)=([^\s&\"']{8,})",
        "/a?sig=«*»&b=1",
    ),
    ("OAuth code", ("code=",), rf"[?&]code={_RANDOM_VALUE}", "/callback?code=«**»&state=1"),
    (
        "webhook",
        ("hooks.slack", "/webhooks/"),
        r"(?:hooks\.slack\.com/\w{1,20}|discord(?:app)?\.com/api/webhooks)/([\w/-]++)",
        "https://hooks.slack.com/services/«T01/B01/**»",
    ),
    (
        "authorization header",
        ("authorization",),
        r"(?i)authorization[\"']? ?[:=] ?[\"']?(?:(?:bearer|basic|token|digest|apikey) )?+(?![$<])([\w+/=.~-]{8,}+)",
        "Authorization: Basic «*==»",
    ),
    ("bearer token", ("bearer ",), rf"(?i)bearer {_ODD_VALUE}", "send Bearer «*» with it"),
    (
        "cookie",
        ("cookie",),
        r"(?i)(?:cookie[\"']?: ?|--cookie )[\"']?[\w.-]{1,60}=([^\n\"']++)",
        "Cookie: sid=«*; b=2»",
    ),
    ("JSON web token", ("eyj",), r"\beyJ[\w-]{8,}+\.[\w-]{8,}+(?:\.[\w-]*+)?", "«eyJ*.eyJ*.*»"),
    (
        "environment variable",
        ("key", "token", "secret", "pass", "_pw", "pin=", "auth=", "salt=", "dsn=", "credential"),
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
    ("password field", _PASSWORD_HINTS, rf"(?i){_PASSWORD}: ?+{_NOT_CODE}{_VALUE}", "password: «hunter»"),
    ("key header", ("-key:", "-token:"), rf"(?i)\bx-[a-z-]{{1,30}}-(?:key|token): ?{_VALUE}", "X-Api-Key: «abc»"),
    ("Docker login", ('"auth"',), r'"auth": ?"([A-Za-z0-9+/]{16,}+=*+)"', '{"auth": "«**=»"}'),
    (
        "password in a file",
        ("pass",),
        r"(?i)(?:<password>|(?<![^\n])password = (?=\w++(?![^\r\n]))|\blogin \S{1,80} password "
        rf"|password\r?\n +value: ){_NOT_CODE}[\"']?(?![$<{{])([^\s\"'<]++)",
        "<password>«hunter»</password>",
    ),
    (
        "password in SQL",
        ("identified ", "pass"),
        r"(?i)(?:identified (?:with \w{1,40} )?by|(?:with|encrypted|login) password) \\?'(?![$<])([^'\n\\]{1,200})",
        "CREATE USER shop IDENTIFIED BY '«hunter»'",
    ),
    (
        "named in a sentence",
        _NAME_HINTS,
        rf"(?i){_NAME}(?: ?[:=]| is:?| was| to)? {_ODD_VALUE}",
        "the admin password is «hunter22» for now",
    ),
    (
        "password some words on",
        (*_PASSWORD_HINTS, "pw ", "pw:", "pwd ", "pwd:", "creds", "credential"),
        rf"(?i)(?:{_PASSWORD}|\bpwd?|\bcred(?:ential)?s)(?: (?:for|of|on|to)(?: [\w.@-]{{1,30}}){{1,4}}?)?"
        rf"(?::| (?:is|are|ist|es|est):?) (?:[\w.@-]{{1,40}} ?[/:] ?)?(?=\S{{0,80}}?[a-z]){_ODD_VALUE}",
        "the password for the staging database is «hunter22»",
    ),
    (
        "named afterwards",
        ("as the pass", "as pass"),
        rf"(?<![^\s\"'`]){_ODD_VALUE}[\"'`]? as (?:the )?password",
        "try «hunter22» as the password",
    ),
    (
        "login pair",
        ("login", "auth=(", "@tcp("),
        rf"(?i)\blog ?in:? [\w.@+-]{{1,80}} / {_ODD_VALUE}|auth=\([^,\n]{{1,80}}, ?[\"']([^\"'\n]{{1,200}})"
        r"|:([^\s:]{1,200}?)@tcp\(",
        "login: dev@example.invalid / «hunter22»",
    ),
    (
        "password that is a word",
        ("pass",),
        # It ends the sentence, and does not end as "required", "missing" or "incorrect" do.
        r"(?i)password is ([a-z]{8,}+)(?<!ed|ly|al|en|ry|re)(?<!ing|ble|ive|ent|ant|ect|ext|ous)(?=[.,]?(?![^\r\n]))",
        "the password is «swordfish»",
    ),
    ("PIN", ("pin ", "pin:"), r"(?i)\bpin(?: code| is|:){0,2} (\d{4,12})\b", "the PIN is «4821»"),
    (
        "named in Chinese, Japanese or Korean",
        ("密", "パスワード", "トークン", "비밀번호", "토큰"),
        r"(?:密[码碼钥鑰]|パスワード|トークン|비밀번호|토큰)[是为為は는은:： ]{1,3}([!-~]{6,}+)",
        "密码是 «hunter22»",
    ),
    (
        "flag",
        (*_NAME_HINTS, "-pass "),
        rf"(?i)--(?:[a-z]{{1,20}}-){{0,3}}(?:{_NAME}|pass) {_VALUE}",
        "./deploy --token «fake-abc»",
    ),
    ("PIN flag", ("--pin", "--otp"), r"--(?:pin|otp)[ =](\d++)", "npm publish --otp «123456»"),
    (
        "user and password",
        ("curl", "http -", "https -"),
        r"(?<!\S)(?:-[sSfkLvi]{0,4}u ?|--user[ =]|https? (?:-a|--auth) )[\"']?[^\s:]{0,80}:(?!\$)([^\s\"']++)",
        "curl -u me:«pw» x",
    ),
    (
        "piped password",
        ("-stdin", "sudo -s"),
        r"(?:echo|printf) (?:-n )?[\"']?(?![$<%])([^\s\"'|]{1,200}+)[\"']? ?\| ?(?:sudo -S|[^\n|;&]{0,200}?-stdin)",
        "echo «pw» | docker login --password-stdin",
    ),
    (
        "secret being set",
        ("secret", "vault login"),
        r"(?:secret set [^\n|;&]{1,100}? (?:-b|--body)[ =]|--from-literal=[\w.-]{1,80}=|vault login (?!-))" + _VALUE,
        "gh secret set DEPLOY --body «abc»",
    ),
    (
        "password argument",
        ("pass", "sqlcmd", "securestring"),
        r"(?:-pass(?:in|out)? pass:|-(?:store|key)pass |htpasswd -\w?b\w? \S{1,200} \S{1,80} "
        rf"|sqlcmd[^\n|;&]{{0,200}}? -P ?|ConvertTo-SecureString (?=[\"'])|#password[\"'], ?(?=[\"'])){_VALUE}",
        "keytool -list -storepass «pw»",
    ),
    ("mysql -p", ("mysql", "mariadb"), rf"(?:mysql|mariadb)[^\n|;&]{{0,200}}? -p{_VALUE}", "mysql -u root -p«pw» db"),
    (
        "short password flag",
        ("sshpass", " login", "mongo", "redis-cli"),
        rf"(?:(?:sshpass| login|mongo\w*+)[^\n|;&]{{0,200}}? -p|redis-cli[^\n|;&]{{0,200}}? -a) ?{_VALUE}",
        "docker login -u me -p «pw»",
    ),
    ("zip -P", ("zip ",), rf"zip(?: [^\n|;&]{{0,200}}?)? -P ?{_VALUE}", "zip -r -P «pw» a.zip a"),
    ("LDAP -w", ("ldap",), rf"ldap[a-z]{{3,8}}(?: [^\n|;&]{{0,200}}?)? -w ?{_VALUE}", "ldapsearch -x -w «pw» uid=me"),
    ("Samba user", ("smbclient",), r"(?:-U ?|--user=)[\"']?[^\s%]{1,80}%([^\s\"']++)", "smbclient //h/s -U me%«pw»"),
    ("chpasswd", ("chpasswd",), r":(?!\$)([^\s\"':|]{1,200})[\"']? ?\| ?(?:sudo )?chpasswd", "echo me:«pw» | chpasswd"),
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
    (
        "other vendors' keys",
        ("key-", "dapi", "8q~", "figd_", "pmak-"),
        r"\b(?:(?:tskey-|AGE-SECRET-KEY-|figd_|PMAK-)[\w-]{20,}+|dapi[0-9a-f]{32}|[\w.~-]{3}8Q~[\w.~-]{30,}+)",
        "«tskey-auth-*-**»",
    ),
    ("Mailchimp key", ("-us",), r"\b[0-9a-f]{32}-us\d{1,2}\b", f"«{'0a' * 16}-us14»"),
    ("Discord bot token", (" mt",), r"\bMT[\w-]{22,26}\.[\w-]{6}\.[\w-]{27,}+", "use «MT**.aB3dE6.***»"),
    ("card number", ("card", "pay ", "visa"), r"\b[3-6]\d{3}(?:[ -]\d{4}){3}\b", "card «4242 4242 4242 4242»"),
    ("SendGrid key", ("sg.",), r"\bSG\.[\w-]{16,}+\.[\w-]{16,}+", "«SG.**.***»"),
    ("Telegram bot token", (":aa",), r"\d{8,10}:AA[\w-]{30,}+", "«123456789:AA***»"),
    (
        "random value after a name",
        ("pass", "secret", "token", "key"),
        rf"(?i)(?:password|secret|token|key)(?: (?:for|of)(?: [a-z.-]{{1,30}}){{1,4}}? is)?{_BETWEEN}" + _RANDOM_VALUE,
        "Incorrect API key provided: «**»",
    ),
]

# Secrets that no word gives away. Each is tried on text with a run that long of letters, digits and those signs.
RANDOM_RUNS = (
    (
        40,
        b"+/",
        # Base64, padded or of an AWS key's length. A path has words in it, and does not change case so often.
        r"(?<![\w+/.\\~-])(?!/)(?=[A-Za-z0-9+/]{40})(?![A-Za-z0-9+/]{0,60}?[a-z]{8})"
        r"(?=[A-Za-z0-9/]*+[+=]|[A-Za-z0-9/]{40}(?![\w/]))"
        r"(?=(?:[A-Za-z0-9+/]{0,30}?[a-z][A-Z]){3})(?=(?:[A-Za-z0-9+/]{0,30}?(?:[A-Z][A-Z0-9]|[0-9][A-Za-z])){6})"
        r"[A-Za-z0-9+/]++=*+(?![.\w-]\w)",
    ),
    (
        32,
        b"",
        # Letters of both cases with digits scattered among them. A commit hash or a long name is not that.
        r"(?<![A-Za-z0-9])(?=[A-Za-z0-9]{32})(?=[a-z0-9]*+[A-Z])(?=[A-Z0-9]*+[a-z])"
        r"(?:[A-Za-z]*+[0-9]++){3,}+[A-Za-z]*+",
    ),
)
