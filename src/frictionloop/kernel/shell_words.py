"""What the words of a simple command mean: which program really runs, its subcommands, and its flags."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

# Programs that run the rest of their line: their options that take a value, and how many operands come first.
_WRAPPERS = {
    "builtin": ("", 0),
    "bunx": ("-p --package", 0),
    "caffeinate": ("-t -w", 0),
    "command": ("", 0),
    "corepack": ("", 0),
    "doas": ("-u -C", 0),
    "env": ("-u --unset -C --chdir", 0),
    "exec": ("-a", 0),
    "gtimeout": ("-s --signal -k --kill-after", 1),
    "ionice": ("-c -n", 0),
    "nice": ("-n --adjustment", 0),
    "nohup": ("", 0),
    "npx": ("-p --package -w --workspace", 0),
    "setsid": ("", 0),
    "stdbuf": ("-i -o -e", 0),
    "sudo": ("-u --user -g --group -h --host -p --prompt -C -D --chdir -R -T -U", 0),
    "time": ("-f --format -o --output", 0),
    "timeout": ("-s --signal -k --kill-after", 1),
    "watch": ("-n --interval", 0),
    "xargs": ("-I -n --max-args -P --max-procs -L -d --delimiter -a --arg-file -E -s -J", 0),
}

_RUNNERS = {
    **dict.fromkeys(("uv", "poetry", "pipenv", "pipx", "pdm", "hatch", "rye", "pixi"), "run"),
    **dict.fromkeys(("npm", "pnpm", "yarn", "bundle"), "exec dlx"),
    "uvx": "",
}
_RUNS_AFTER_DASHES = ("aws-vault", "doppler", "dotenv", "dotenvx", "fnox", "infisical", "mise", "op")

# Options whose value is the next word, which must not be taken for a subcommand, a file or a flag.
_VALUED = {
    "git": "-C -c --git-dir --work-tree --namespace --config-env",
    "git commit": "-m --message -F --file -C -c --author --date --fixup --squash --trailer -t --template",
    "git checkout": "-b -B --orphan",
    "git clone": "-b --branch --depth -o --origin",
    "git init": "-b --initial-branch",
    "git log": "--grep -S -G --author -n",
    "git merge": "-m -F -s -X",
    "git push": "-o --push-option --repo",
    "git restore": "-s --source",
    "git stash": "-m --message",
    "git switch": "-c -C --create --force-create --orphan",
    "git tag": "-m --message -F",
    "git worktree": "-b -B",
    "gh": "-R --repo --title -t --body -b --body-file --jq -q --json --base -B --head -H --label --search",
    "glab": "-R --repo --title -t --description -d",
    "npm": "--prefix -w --workspace --registry --loglevel -C",
    "pnpm": "--filter -F -C --dir --reporter --loglevel",
    "yarn": "--cwd",
    "bun": "--cwd --filter -F",
    "uv": "--directory --project --python -p --with --extra --group --package --cache-dir --config-file --env-file",
    "pip": "--python --proxy --cache-dir --log",
    "poetry": "-C --directory -P --project",
    "cargo": "--manifest-path --config --color -Z -C -p --package",
    "go": "-C",
    "make": "-C --directory -f --file",
    "just": "-f --justfile -d --working-directory",
    "docker": "-H --host --context --config --log-level",
    "docker compose": "-f --file -p --project-name --profile --env-file --project-directory",
    "docker-compose": "-f --file -p --project-name --profile --env-file --project-directory",
    "kubectl": "-n --namespace --context --kubeconfig --cluster --user",
    "helm": "-n --namespace --kube-context --kubeconfig",
    "aws": "--profile --region --output --endpoint-url",
    "gcloud": "--project --account --configuration",
    "python": "-c -W -X",
    "python3": "-c -W -X",
    "sed": "-e --expression -f --file",
    "perl": "-e -E",
    "grep": "-e --regexp -f",
    "rg": "-e --regexp -g --glob -t --type",
    "cp": "-t --target-directory",
    "mv": "-t --target-directory",
    "touch": "-d -t -r",
    "truncate": "-s --size -r",
}
# Their long options have one dash, so `-name` is not `-n -a -m -e`.
_ONE_DASH = ("find", "go", "java", "javac", "terraform", "tofu", "xcodebuild", "ffmpeg", "gcc", "clang", "openssl")


def program_name(word: str) -> str:
    """`/usr/bin/git` and `git.exe` are both git."""
    return word.replace("\\", "/").rpartition("/")[2].removesuffix(".exe")


def is_assignment(word: str) -> bool:
    name, equals, _ = word.partition("=")
    return bool(equals) and name.isidentifier()


def wrapped_at(argv: "Sequence[str]") -> int:
    """Where the command that a wrapper such as `sudo` runs begins; 0 when this runs no other command."""
    program = program_name(argv[0])
    if program not in _WRAPPERS:
        return 0
    options, operands = _WRAPPERS[program]
    valued = options.split()
    at = 1
    while at < len(argv) and argv[at].startswith("-"):
        if program == "command" and argv[at] in ("-v", "-V"):  # only looks the program up
            return 0
        at += 2 if argv[at] in valued else 1
    at += operands
    return at if at < len(argv) else 0


def run_by(argv: "Sequence[str]") -> "Sequence[str]":
    """The command that `uv run`, `bundle exec` or the like runs in the project's environment; empty if none."""
    program = program_name(argv[0])
    if program in _RUNS_AFTER_DASHES and "--" in argv:
        return argv[argv.index("--") + 1 :]
    if program not in _RUNNERS:
        return ()
    words = Arguments(argv).words
    if not _RUNNERS[program]:
        return argv[argv.index(words[0], 1) :] if words else ()
    if len(words) < 2 or words[0] not in _RUNNERS[program].split():
        return ()
    return argv[argv.index(words[1], argv.index(words[0]) + 1) :]


class Arguments:
    """A command's arguments by role. In `git -C web push -fu origin`, the words are push and origin."""

    __slots__ = ("doubtful", "flags", "values", "words")

    def __init__(self, argv: "Sequence[str]") -> None:
        self.words: list[str] = []  # subcommands and operands, in order
        self.flags: list[str] = []  # as written, without any `=value`
        self.values: dict[str, str] = {}  # by flag
        self.doubtful: list[int] = []  # the words that may be a flag's value, of a program that we do not know
        program = program_name(argv[0]) if argv else ""
        valued = _VALUED.get(program, "").split()
        rest = iter(argv[1:])
        for word in rest:
            if word == "--":
                self.words += rest
            elif word.startswith("-") and word != "-":
                flag, equals, value = word.partition("=")
                self.flags.append(flag)
                last = letters(program, flag)[-1]
                if equals:
                    self.values[flag] = value
                elif last in valued:
                    self.values[last] = next(rest, "")
                elif program not in _VALUED:
                    self.doubtful.append(len(self.words))
            else:
                if not self.words:
                    # git's own options end at its subcommand: `git grep -c` takes no value.
                    valued = _VALUED.get(f"{program} {word}", "").split() + ([] if program == "git" else valued)
                self.words.append(word)


def letters(program: str, flag: str) -> list[str]:
    """`-rf` as `-r` and `-f`. Any other flag stands for itself."""
    if flag[1:].isalpha() and program not in _ONE_DASH:
        return [f"-{letter}" for letter in flag[1:]]
    return [flag]
