from frictionloop.git import git
from frictionloop.model import Check
from frictionloop.projects import locate
from frictionloop.rules import edits, registry

DOCUMENT = "# Shop\n\n- Keep functions short.\n"
BAN = Check(kind="command", commands=["pip install"])


def add(store, folder, text="Use uv, not pip.", **options):
    place = locate(folder)
    rule = edits.new_rule(store, place, text, **options)
    edits.apply(store, edits.plan(place, add=[rule]))
    return rule


def holding(store, folder):
    return {rule.id: rule for rule in registry.in_force(store, locate(folder)).rules}


def commit_all(folder, message="Change the rules", date=None):
    git(folder, "add", "-A")
    git(folder, "commit", "-q", "-m", message, env={"GIT_AUTHOR_DATE": f"@{date} +0000"} if date else None)


def rewrite(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")
