import random
import re
import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from frictionloop.kernel.redaction import MASK, redact, redactions
from frictionloop.kernel.secret_patterns import PATTERNS
from frictionloop.phrasing import clipped, ending
from tests.secrets import made_up_secrets

SECRETS = made_up_secrets()


@pytest.mark.parametrize(("name", "text", "secret"), SECRETS, ids=[name for name, _, _ in SECRETS])
def test_each_pattern_masks_its_example(name, text, secret):
    pattern = next(row[2] for row in PATTERNS if row[0] == name)
    assert re.search(pattern, text), "another row must not hide a broken one"
    for before, after in (("", ""), ("no, not that:\n", "\nand then carry on")):
        safe = redact(before + text + after)
        assert safe == before + text.replace(secret, MASK) + after
        assert redact(safe) == safe


@pytest.mark.parametrize(
    "text",
    [
        "no, use uv, not pip",
        "git show 3f2b8c1e5a474d099b6e0c1d2e3f4a5b3f2b8c1e",
        "export API_KEY=$MY_KEY && curl -H 'Authorization: Bearer $TOKEN' http://localhost:3000/users/@me",
        "the token count is wrong, and the password field should be hidden",
        "sorted(rows, key=name)",
        "max_tokens=4096",
        "def login(password: str, token=None): connect(token=self.token, secret=getenv(name))",
        "open OAuth2AuthorizationServerConfigurationProperties.java",
        "git clone ssh://git@example.invalid/shop.git",
        "use the task-scheduler-with-a-very-long-name, and pin the version",
        "/srv/keycloak/passport/tokenizer.py",
        "the password is incorrect",
        "the credentials are in config/prod2.yml, and the primary key is user_id2",
        "git checkout feat/JIRA1234/AddOAuth2ToAPIGatewayV2ForIOS",
        "password = hash_password(form.password)",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert redact(text) == text


def test_a_bare_random_string_is_masked():
    secret = "".join(random.Random(1).choices(string.ascii_letters + string.digits, k=40))
    assert redact(f"try {secret} instead") == f"try {MASK} instead"


@pytest.mark.parametrize("name", ["Secret", "— PASSWORD", "secret ſecret", "token apİ_key", "PWD", "--pass"])
def test_a_name_is_known_in_any_case_and_beside_any_letter(name):
    text = f"{name} hunter22" if name[0] == "-" else f"{name}: hunter22"
    assert redact(text) == text.replace("hunter22", MASK)


def test_many_texts_at_once_are_kept_apart():
    assert redactions(["plain", "a\0b", "DB_PASSWORD=abc", "", "token"]) == {"DB_PASSWORD=abc": f"DB_PASSWORD={MASK}"}


@pytest.mark.parametrize("many", [-1, 10**12], ids=["one pass for all hints", "a pass for each"])
def test_both_searches_for_hints_find_every_secret(monkeypatch, many):
    monkeypatch.setattr("frictionloop.kernel.redaction._MANY", many)
    assert redactions([text for _, text, _ in SECRETS]) == {text: text.replace(key, MASK) for _, text, key in SECRETS}


@given(st.integers(1, 60))
def test_a_cut_never_leaves_half_a_secret(limit):
    text = "connect with postgres://demo:fakepassword@db.invalid/x now"
    assert "fake" not in redact(clipped(text, limit))
    assert "password" not in redact(ending(text, limit))


@pytest.mark.parametrize(
    "unit", ["token", "a:", "://a:", "mysql ", "-----BEGIN PRIVATE KEY-----", "sk-", "eyJ", "key: ", "aB3/", "echo "]
)
def test_repetitive_text_is_got_through(unit):
    assert redact(unit * 20_000 + "\nDB_PASSWORD=hunter22").count("hunter22") == 0


def test_patterns_that_ignore_case_are_written_in_lower_case():
    """They are first tried on lower-case text, where a capital of theirs would match nothing."""
    for name, _, pattern, _ in PATTERNS:
        if pattern.startswith("(?i)"):
            plain = re.sub(r"\\.|A-Za-z", "", pattern)
            assert plain == plain.lower(), name


DRAWN = "Kq7vXz2Lw9RbT4nYc8Jd"


@pytest.mark.parametrize(
    "text",
    [
        f"export ODDLY_NAMED=«{DRAWN}» && make",
        f"curl -H 'X-Acme: «acme_live_{DRAWN}»' localhost",
        f"naïve ☃ --unlock «{DRAWN[:14]}»",
        f"no, use «{DRAWN}».",
        '{"handshake": "«x7#Kp!2vQ@9zW4m»"}',
        f"MAGIC=«{'9f8e7d6c' * 4}» DB_PASSWORD=«abc» ./go",
        "ACME_LOGIN=«3f2b8c1e-5a47-4d09-9b6e-0c1d2e3f4a5b»",
        f"ACME_APP=«{'9f8e7d6c' * 5}» scan -Dlogin=«acm_{'3f2b8c1e' * 5}»",
        "sesame: «k7vxz2lw9qbt4nyc8jd3fh5»",
    ],
)
def test_a_random_value_is_masked_whatever_it_is_called(text):
    plain, expected = re.sub("[«»]", "", text), re.sub("«.*?»", MASK, text)
    assert redactions(["a b", plain, "c d\ne", f"x {plain}"]) == {plain: expected, f"x {plain}": f"x {expected}"}


@pytest.mark.parametrize(
    "text",
    [
        f"ses_{DRAWN}",
        f"{DRAWN}",
        f"the call toolu_01{DRAWN} failed",
        f"gh api graphql -f threadId={DRAWN} -f x=PRRT_kwDO{DRAWN}",
        f"BASE={'3f2b8c1e5a' * 4} git diff --stat {'3f2b8c1e' * 5} {'3f2b8c1e' * 4}",
        f"MERGE_BASE={'3f2b8c1e5a' * 4} GIT_SHA={'3f2b8c1e' * 5} make",
        f"pull app@sha256:{'9f8e7d6c' * 8}",
        "claude --resume 3f2b8c1e-5a47-4d09-9b6e-0c1d2e3f4a5b",
        f"/Users/dev/My Drive/{DRAWN}/shop",
        f"C:\\Users\\A Dev\\{DRAWN}",
        f"open https://docs.example.invalid/d/{DRAWN}/edit",
        f"cat chunk-{DRAWN}.js",
        "kubectl logs -f web-7d9f8b6c5d-x2k9p --since=2026-01-02T03:04:05Z",
        "go test -run=TestOAuth2HTTPClientRetriesOn429 --target=x86_64-unknown-linux-gnu",
    ],
)
def test_ids_hashes_and_paths_stay(text):
    assert redact(text) == text
