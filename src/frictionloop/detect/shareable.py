"""The part of a stumble's signature that may leave this machine: program, subcommand and flag.

A local signature guesses which words are subcommands, so it may hold an argument: a host, a container, a module.
Here a word counts as a subcommand only where the program is known to take one.
"""

import re

_NAME = re.compile(r"[A-Za-z][A-Za-z0-9.+_-]{0,39}")
_SUBCOMMAND = re.compile(r"[a-z][a-z0-9:_-]{0,39}")
_FLAG = re.compile(r"--[A-Za-z][A-Za-z0-9-]{0,39}|-[A-Za-z0-9]")
# Elsewhere a longer word after one dash may be a flag with its value, as in -psecret.
_ONE_DASH_FLAG = re.compile(r"-[A-Za-z][A-Za-z-]{0,29}")
_ONE_DASH_PROGRAMS = {"ffmpeg", "find", "go", "java", "javac", "terraform", "tofu", "xcodebuild"}

_TAKE_A_SUBCOMMAND = {
    *("apt", "apt-get", "aws", "az", "bazel", "biome", "brew", "bun", "bundle", "cargo", "composer", "conda", "dart"),
    *("deno", "docker", "dotnet", "flutter", "gcloud", "gem", "gh", "git", "glab", "go", "gradle", "hatch", "helm"),
    *("jj", "just", "kubectl", "make", "mise", "mix", "mvn", "next", "nix", "npm", "pdm", "pip", "pip3", "playwright"),
    *("pnpm", "podman", "poetry", "prisma", "rails", "ruff", "rustup", "swift", "systemctl", "terraform", "tofu"),
    *("turbo", "uv", "vite", "vitest", "wrangler", "yarn"),
}
_ALWAYS_TWO = {"aws", "az", "gcloud"}
_GROUPS = {
    *("bun run", "npm run", "pnpm run", "yarn run", "docker compose", "podman compose", "go mod", "uv pip", "uv tool"),
    *("git remote", "git stash", "git worktree", "terraform workspace", "glab ci", "glab issue", "glab mr"),
    *(f"gh {noun}" for noun in ("auth", "issue", "label", "pr", "project", "release", "repo", "run", "workflow")),
    "gh search",
}
# The signatures of these causes come from a fixed list. A missing module or field is an argument, and is not here.
_FIXED = {
    "wrong folder": ("cd",),
    "ignored path": ("git add",),
    "system Python": ("pip install",),
    "GNU syntax": ("sed -i",),
    "unquoted pattern": ("zsh",),
    "unknown column": ("sqlite3", "psql", "mysql", "mariadb", "duckdb"),
}


def shareable(cause: str, signature: str) -> str:
    """The signature without arguments; "" when nothing that names the stumble would be left."""
    program, *words = signature.split(" ")
    if not _NAME.fullmatch(program):
        return ""
    if cause == "unknown flag" and words:
        *before, flag = words
        plain = _FLAG.fullmatch(flag) or (program in _ONE_DASH_PROGRAMS and _ONE_DASH_FLAG.fullmatch(flag))
        return " ".join([program, *_subcommands(program, before), flag]) if plain else ""
    if cause == "unknown command" and words:
        # The program itself took the last word for a subcommand.
        sure = _subcommands(program, words[:-1]) == words[:-1] and _SUBCOMMAND.fullmatch(words[-1])
        return signature if sure else ""
    if cause == "missing program":
        return "" if words else program
    return signature if signature in _FIXED.get(cause, ()) else ""


def _subcommands(program: str, words: list[str]) -> list[str]:
    if not words or program not in _TAKE_A_SUBCOMMAND or not _SUBCOMMAND.fullmatch(words[0]):
        return []
    grouped = program in _ALWAYS_TWO or f"{program} {words[0]}" in _GROUPS
    return words[:2] if grouped and all(map(_SUBCOMMAND.fullmatch, words[:2])) else words[:1]
