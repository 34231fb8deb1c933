"""How many made-up secrets are masked, of kinds that no pattern was written for: python benchmarks/redaction.py

Do not tune on these. In a shape, `{b24}` stands for 24 random characters of the alphabet `b`.
"""

import random
import re
import string

from frictionloop.kernel.redaction import redact

ALPHABETS = {
    "b": string.ascii_letters + string.digits,
    "u": string.ascii_letters + string.digits + "-_",
    "s": string.ascii_letters + string.digits + "+/",
    "l": string.ascii_lowercase + string.digits,
    "c": string.ascii_uppercase + string.digits,
    "p": string.ascii_letters + string.digits + "!#%&*()?@^",
    "a": string.ascii_letters,
    "h": "0123456789abcdef",
    "d": string.digits,
}
SHAPES = [
    "export RESEND=re_{b8}_{b24}",
    "NEON_CONN=npg_{b12} pnpm migrate",
    "ROLLBAR_POST={h32} ./report",
    "TWILIO_SIGN={h32} node sms.js",
    "export MAPBOX=pk.{u60}.{u22}",
    "HEROKU_LOGIN={h8}-{h4}-{h4}-{h4}-{h12} make ship",
    "PEPPER='{p20}' rails s",
    "wifi_psk={b14} in wpa.conf",
    "TOTP_SEED={c26} pytest",
    "set -x NOTION ntn_{d11}{b35}",
    "$env:Render = 'rnd_{b28}'",
    "docker run -e LIC={c5}-{c5}-{c5}-{c5}-{c5} app",
    "curl -H 'Fastly-Access: {u32}' localhost",
    "curl -H 'Ocp-Apim-Subscription: {h32}' localhost",
    "curl -H 'X-Hasura-Admin: {b20}' localhost",
    "curl 'localhost/v1/geo?appid={h32}&q=Oslo'",
    "curl 'localhost/feed?t={u27}'",
    "curl localhost/hooks/catch/{u36}",
    "ngrok config add-auth {b27}_{b21}",
    "wg set wg0 preshared {s43}=",
    "netlify deploy --auth nfp_{b36}",
    "mvn deploy -Drepo.pin={b18}",
    "vercel -t {b24} deploy",
    "cloudflared tunnel run --cred {u40}",
    "k3s agent --join {l6}.{l16}",
    "consul agent -encrypt={s22}==",
    "openssl enc -aes-256-cbc -K {h64} -in a",
    '{"refresh": "1//0{u48}"}',
    '{"hmac": "{h48}"}',
    "client = Client('{b30}')",
    "const magic = `{u21}`;",
    "  unseal: {s44}\n",
    "<add name='Shared' value='{b22}' />",
    "mnemonic_hex = 0x{h64}",
    "no, the new one is pat{b14}.{h64}",
    "try again with dckr_oat_{u27}",
    "wrong one, use {a24} for staging",
    "here you go: {l32}",
    "log in with {p14} and retry",
    "the door code is {d8}",
]
ROUNDS = 50


def is_masked(shape: str, rng: random.Random) -> bool:
    """Whether no random part of it is left."""
    parts = []

    def fill(match: re.Match[str]) -> str:
        parts.append("".join(rng.choices(ALPHABETS[match[1]], k=int(match[2]))))
        return parts[-1]

    safe = redact(re.sub(r"\{([a-z])(\d+)\}", fill, shape))
    return not any(part[at : at + 8] in safe for part in parts for at in range(max(len(part) - 7, 1)))


if __name__ == "__main__":
    rng = random.Random(1)
    shares = {shape: sum(is_masked(shape, rng) for _ in range(ROUNDS)) / ROUNDS for shape in SHAPES}
    for shape, share in shares.items():
        print(f"{share:5.0%}  {shape.strip()}")
    print(f"{sum(shares.values()) / len(shares):5.0%}  of {len(shares) * ROUNDS} secrets of {len(shares)} kinds")
