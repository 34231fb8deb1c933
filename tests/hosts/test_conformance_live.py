"""What every host's codec, installer and instructions must do, alone and through the hook as it is installed."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from frictionloop.errors import FrictionError
from frictionloop.hosts import TITLES, parts
from frictionloop.hosts.codec import codecs
from frictionloop.hosts.installer import SCOPES, Site, installers
from frictionloop.hosts.instructions import instruction_hosts
from frictionloop.kernel.hook_call import Answer
from frictionloop.live import launcher
from tests.hosts.scenarios import HOOKS, damaged, payload, run_hook
from tests.live.support import settle
from tests.support import SAMPLES

CORRECTION = "no, always use uv in this project, never pip"
OTHER_SETTINGS = (
    b'\xef\xbb\xbf{\r\n\t"caf\xc3\xa9": [1.0], "version": 1,\r\n\t"hooks": {"Other": [{"command": "theirs"}]}\r\n}'
)


@pytest.fixture(params=HOOKS)
def host(request):
    return request.param


@pytest.fixture
def site(home, repo):
    return Site("user", repo, launcher.path())


@pytest.fixture
def hook(host, site):
    """Sends a prompt or a command to the hook, through the command that is in the host's settings."""
    launcher.install()
    installers()[host].install(site)
    command = installers()[host].installed(site)[0]
    yield lambda kind, text, session="one": run_hook(command, payload(host, kind, text, site.checkout, session))
    settle()


def answer(**fields):
    made = Answer()
    vars(made).update(fields)
    return made


def test_a_host_with_hooks_has_every_part_and_a_column_in_the_docs():
    assert HOOKS.keys() == parts("codec").keys() == parts("installer").keys() == parts("instructions").keys()
    page = (Path(__file__).parents[2] / "docs" / "hosts.md").read_text(encoding="utf-8")
    assert f"| | {' | '.join(TITLES.values())} |" in page


def test_a_prompt_and_a_command_are_decoded(host, repo):
    prompt = codecs()[host].decode(payload(host, "prompt", CORRECTION, repo))
    assert (prompt.host, prompt.event, prompt.session, prompt.folder) == (host, "prompt", "one", str(repo))
    assert prompt.text == CORRECTION
    command = codecs()[host].decode(payload(host, "shell", "make test", repo))
    assert (command.event, command.tool.kind, command.tool.command) == ("before_tool", "shell", "make test")
    assert codecs()[host].decode(installers()[host].sample_prompt(repo, CORRECTION)).text == CORRECTION


def test_replies_are_in_the_hosts_exact_dialect(host, repo):
    codec, expected = codecs()[host], HOOKS[host]
    prompt, command = (codec.decode(payload(host, kind, "ls", repo)) for kind in ("prompt", "shell"))
    assert codec.encode(prompt, answer(context="T")) == expected.context
    assert codec.encode(prompt, answer(stop="R")) == expected.blocked
    assert codec.encode(command, answer(stop="R")) == expected.denied
    assert codec.encode(prompt, answer()) == codec.encode(command, answer()) == codec.silence({}) == expected.silence


def test_what_a_call_says_that_its_host_can_do_is_so(host, repo):
    codec = codecs()[host]
    prompt, command = (codec.decode(payload(host, kind, "ls", repo)) for kind in ("prompt", "shell"))
    assert ("for you" in json.dumps(codec.encode(prompt, answer(notice="for you")))) == prompt.shows_notices
    assert ("careful" in json.dumps(codec.encode(command, answer(context="careful")))) == command.warns_before_tool


@pytest.mark.parametrize("wrong", [None, 7, "", [7], {}])
def test_no_field_of_the_wrong_type_breaks_the_codec(host, repo, wrong):
    recorded = [json.loads(path.read_bytes()) for path in (SAMPLES / host).glob("hooks/*.json")]
    for whole in [*recorded, payload(host, "prompt", "go", repo), payload(host, "shell", "ls", repo)]:
        for message in (whole, *damaged(whole, wrong)):
            if call := codecs()[host].decode(message):
                assert all(isinstance(each, str) for each in (call.session, call.folder, call.cwd, call.text))
                json.dumps(codecs()[host].encode(call, answer(context="T", notice="N", stop="R")))


def test_the_codec_imports_nothing_slow(host):
    source = str(Path(launcher.__file__).parents[2])
    code = f"import sys; sys.path[:0] = [{source!r}]; from frictionloop.hosts import part; part({host!r}, 'codec')"
    done = subprocess.run([sys.executable, "-ISc", f"{code}; print(*sys.modules)"], capture_output=True, check=True)
    assert not {b"os", b"re", b"json", b"typing", b"pathlib", b"collections"} & set(done.stdout.split())


@pytest.mark.parametrize("scope", SCOPES)
def test_installing_is_repeatable_and_uninstalling_restores_every_byte(host, repo, scope):
    installer, site = installers()[host], Site(scope, repo, launcher.path())
    file = installer.settings_file(site)
    file.parent.mkdir(parents=True)
    file.write_bytes(OTHER_SETTINGS)
    assert not installer.installed(site)
    assert installer.install(site) and not installer.install(site)
    assert installer.installed(site) and b"theirs" in file.read_bytes()
    assert installer.uninstall(site) and not installer.uninstall(site)
    assert file.read_bytes() == OTHER_SETTINGS


def test_settings_that_cannot_be_parsed_are_left_alone(host, site):
    file = installers()[host].settings_file(site)
    file.parent.mkdir(parents=True)
    file.write_bytes(broken := b'{\n"model": "x"\n"other": 1}')
    with pytest.raises(FrictionError, match="line"):
        installers()[host].install(site)
    assert file.read_bytes() == broken


def test_a_file_for_the_team_names_no_path_of_this_machine(host, home, repo):
    installers()[host].install(Site("project-shared", repo, launcher.path()))
    assert not [path for path in repo.glob(".*/*.json") if str(home) in path.read_text(encoding="utf-8")]


def test_a_correction_is_recalled_in_the_next_conversation(hook):
    hook("prompt", f"remember: {CORRECTION}")
    settle()
    assert "never pip" in json.dumps(hook("prompt", "install requests with pip", session="two"))


def test_a_blocked_command_is_refused_and_others_are_not(host, hook, fl):
    fl(
        "rule",
        "add",
        "Never force-push.",
        "--doc",
        "AGENTS.md",
        "--deny-command",
        "git push --force",
        "--mode",
        "block",
    )
    refusal = hook("shell", "git push --force")
    assert refusal.keys() >= HOOKS[host].denied.keys() and "Never force-push" in json.dumps(refusal)
    assert hook("shell", "git push") == HOOKS[host].silence


def test_a_link_in_a_checkout_cannot_lead_to_a_private_file(host, home, repo):
    instructions = instruction_hosts()[host]
    assert instructions.loaded(repo) == instructions.unread(repo) == []
    (home / "private.md").write_text("- Private.\n", encoding="utf-8")
    (repo / instructions.PROJECT_FILE).symlink_to(home / "private.md")
    assert instructions.loaded(repo) == []
    personal = instructions.personal_file()
    assert personal is None or personal.is_relative_to(home)
