"""Made-up secrets as they turn up in prompts, commands and errors, written without a look at our pattern table.

In each text, ◆ stands for the secret. Values are put together at run time, so that no scanner takes one for a leak.
"""

import base64
import random
import string
import uuid

_rng = random.Random(2027)
_ALPHANUMERIC = string.ascii_letters + string.digits
_UPPER = string.ascii_uppercase + string.digits
_LOWER = string.ascii_lowercase + string.digits


def _some(count, letters=_ALPHANUMERIC):
    return "".join(_rng.choices(letters, k=count))


def _hex(count):
    return _some(count, "0123456789abcdef")


def _urlsafe(count):
    return _some(count, _ALPHANUMERIC + "-_")


def _base64(size):
    return base64.b64encode(_rng.randbytes(size)).decode()


def _uuid():
    return str(uuid.UUID(int=_rng.getrandbits(128), version=4))


def _word():
    """A password as a person picks one."""
    return _some(5, "bcdfghjklm").title() + _some(5, "aeiounrst") + _some(2, string.digits) + "!"


def _letters():
    return _some(14, string.ascii_lowercase)


_PEM = "-----BEGIN OPENSSH PRIVATE" + " KEY-----\n◆\n-----END OPENSSH PRIVATE KEY-----"

PROMPTS = {
    "Anthropic key": ("use ◆ instead", "sk-" + "ant-api03-" + _urlsafe(93) + "AA"),
    "OpenAI key": ("the right one is ◆", "sk-" + "proj-" + _urlsafe(74)),
    "GitHub token": ("push with ◆", "github" + "_pat_11" + _some(20, _UPPER) + "_" + _some(59)),
    "AWS pair": ("use AK" + "IA" + _some(16, _UPPER) + " / ◆ for staging", "q/" + _some(17) + "+" + _some(20)),
    "AWS credentials file": ("[default]\naws_secret_access_key = ◆", _some(13) + "/" + _some(7) + "/" + _some(18)),
    "password in passing": ("log in as admin with password ◆ and try again", _word()),
    "password of letters": ("the password is ◆", _letters()),
    "password for something": ("the password for the staging database is ◆", _word()),
    "short for password": ("user: admin, pw: ◆", _word()),
    "login pair": ("the creds are admin / ◆", _word()),
    "key after a name": ("here is my Datadog key: ◆", _hex(32)),
    "key on the next line": ("use this API key:\n\n◆", _hex(40)),
    "token in bold": ("**Token:** `◆`", _uuid()),
    "German password": ("das Passwort ist ◆", _word()),
    "Spanish password": ("la contraseña es ◆", _word()),
    "French password": ("le mot de passe est ◆", _word()),
    "Russian password": ("пароль: ◆", _word()),
    "named afterwards": ("try ◆ as the password", _word()),
    "key for something": ("the key for the weather api is ◆", _hex(32)),
    "test login": ("login: test@example.invalid / ◆", _word()),
    "browser test": ("page.fill('#password', '◆')", _word()),
    "Go database name": ("root:◆@tcp(db:3306)/shop", _word()),
    "dotenv": ("use this:\nMAIL_PASS=◆\nMAIL_PORT=587", _letters()),
    "Rails key base": ("secret_key_base: ◆", _hex(128)),
    "compose file": ("environment:\n  POSTGRES_PASSWORD: ◆", _letters()),
    "ini file": ("[client]\npassword = ◆", _letters()),
    "Kubernetes variable": ("- name: DB_PASSWORD\n  value: ◆", _word()),
    "Django setting": ("SECRET_KEY = '◆'", "django-insecure-" + _some(30, _LOWER + "!@#%^*(-_=+)")),
    "Go assignment": ('apiKey := "◆"', _hex(24)),
    "typed constant": ('const apiKey: string = "◆";', _hex(24)),
    "environ assignment": ('os.environ["SERVICE_TOKEN"] = "◆"', _hex(24)),
    "XML setting": ("<password>◆</password>", _word()),
    "Docker config": ('{"auths": {"registry.invalid": {"auth": "◆"}}}', _base64(17)),
    "netrc": ("machine api.invalid login dev password ◆", _letters()),
    "private key": (f"use this one:\n{_PEM}", _base64(51)),
    "kubeconfig": ("client-key-data: ◆", _base64(90)),
    "Twilio pair": ("sid AC" + _hex(32) + " auth token ◆", _hex(32)),
    "Sentry DSN": ("report to https://◆@o1.ingest.invalid/42", _hex(32)),
    "Discord bot token": ("the bot uses ◆", "MT" + _some(22) + "." + _some(6) + "." + _urlsafe(13) + "-" + _some(24)),
    "Mailgun key": ("send with ◆", "key" + "-" + _hex(32)),
    "Mailchimp key": ("sync with ◆", _hex(32) + "-us" + "14"),
    "Databricks token": ("connect with ◆", "da" + "pi" + _hex(32)),
    "Tailscale key": ("join with ◆", "tskey" + "-auth-" + _some(12) + "-" + _some(24)),
    "Azure client secret": ("the app uses ◆", _some(3) + "8Q" + "~" + _some(14) + "." + _some(19)),
    "age key": ("decrypt with ◆", "AGE-SECRET" + "-KEY-1" + _some(58, _UPPER)),
    "wallet key": ("deploy with private key ◆", "0x" + _hex(64)),
    "bare base64 key": ("sign it with ◆", _some(14) + "+" + _some(15) + "/" + _some(12) + "="),
    "card number": ("pay with ◆", " ".join(["4539", "1488", "0343", "6467"])),
}
COMMANDS = {
    "exported variable": ("export STRIPE_KEY='◆' && ./deploy", "sk_" + "live_" + _some(24)),
    "variable for one command": ("PGPASSWORD=◆ psql -h db.invalid", _word()),
    "PowerShell variable": ('$env:API_TOKEN = "◆"', _hex(20)),
    "key header": ('curl -H "X-Api-Key: ◆" https://api.invalid', _letters()),
    "subscription header": ("curl -H 'Ocp-Apim-Subscription-Key: ◆' https://api.invalid", _hex(32)),
    "other scheme": ("curl -H 'Authorization: ApiKey ◆' https://api.invalid", _base64(20)),
    "basic authentication": ("curl -su admin:◆ https://api.invalid", _word()),
    "HTTPie": ("http -a admin:◆ api.invalid/orders", _word()),
    "form body": ("curl -d 'client_id=shop&client_secret=◆' https://api.invalid", _urlsafe(24)),
    "escaped JSON": ('curl -d "{\\"password\\":\\"◆\\"}" https://api.invalid', _letters()),
    "clone address": ("git clone https://oauth2:◆@git.invalid/shop.git", "glpat" + "-" + _urlsafe(20)),
    "piped password": ("echo '◆' | docker login -u dev --password-stdin", _word()),
    "sudo": ("echo ◆ | sudo -S systemctl restart shop", _word()),
    "repository secret": ("gh secret set DEPLOY --body ◆", _hex(24)),
    "Kubernetes secret": ("kubectl create secret generic db --from-literal=url-signer=◆", _hex(24)),
    "configured value": ("aws configure set aws_secret_access_key ◆", _some(19) + "/" + _some(20)),
    "npmrc": ("npm config set //registry.invalid/:_authToken ◆", _uuid()),
    "SQL user": ("mysql -e \"CREATE USER shop IDENTIFIED BY '◆'\"", _letters()),
    "SQL role": ("psql -c \"ALTER ROLE shop WITH PASSWORD '◆'\"", _letters()),
    "sqlcmd": ("sqlcmd -S db.invalid -U sa -P ◆", _word()),
    "openssl": ("openssl pkcs12 -in shop.p12 -passin pass:◆", _word()),
    "keytool": ("keytool -list -keystore shop.jks -storepass ◆", _letters()),
    "htpasswd": ("htpasswd -b .htpasswd admin ◆", _word()),
    "Vault": ("vault login ◆", "s." + _some(24)),
    "ngrok": ("ngrok config add-authtoken ◆", _some(27) + "_" + _some(21)),
    "Redis": ("redis-cli -u redis://:◆@cache.invalid:6379", _letters()),
}
ERRORS = {
    "database address": ("could not connect to mongodb+srv://shop:◆@db.invalid/x", _word()),
    "connection string": ("Login failed: Server=db.invalid;User Id=sa;Pwd=◆;", _word()),
    "storage account": ("bad AccountName=shop;AccountKey=◆;EndpointSuffix=x", _base64(64)),
    "rejected key": ("401 Incorrect API key provided: ◆", _hex(32)),
    "quoted token": ("invalid token '◆' for this workspace", _uuid()),
    "signed address": ("403 for https://s3.invalid/a?X-Amz-Signature=◆", _hex(64)),
    "OAuth callback": ("GET /callback?code=◆&state=1 failed", _hex(20)),
    "request dump": ("headers={'Cookie': 'sessionid=◆'}", _some(32, _LOWER)),
    "web token": ("jwt expired: ◆", "ey" + "JhbGciOiJIUzI1NiJ9.ey" + "J" + _urlsafe(40) + "." + _urlsafe(43)),
    "Slack webhook": ("POST https://hooks.slack" + ".com/services/T0AB/B0CD/◆ gave 404", _some(24)),
    "Telegram address": ("POST https://api.invalid/bot◆/send gave 401", "7012345678:" + "AA" + _urlsafe(33)),
    "argument list": ("Command '['deploy', '--token', '◆']' returned 1", _hex(20)),
    "coloured output": ("\x1b[33mapi_key\x1b[0m=\x1b[32m◆\x1b[0m was refused", _hex(20)),
    "encoded address": ("bad redirect=https%3A%2F%2Fapi.invalid%2F%3Faccess_token%3D◆", _hex(24)),
}
LEAKS = PROMPTS | COMMANDS | ERRORS


def texts(leaks):
    return [text.replace("◆", secret) for text, secret in leaks.values()]


def found_in(data):
    """The kinds of which any twelve characters in a row are there, past a vendor's prefix."""
    lowered = data.lower()
    return [
        kind
        for kind, (_, secret) in LEAKS.items()
        if any(
            secret[at : at + 12].lower().encode() in lowered
            for at in range(len(secret) - 12, len(secret) // 5 - 1 if len(secret) > 60 else -1, -4)
        )
    ]
