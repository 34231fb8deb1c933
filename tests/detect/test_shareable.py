import pytest

from frictionloop.detect.shareable import shareable


@pytest.mark.parametrize(
    ("cause", "signature", "public"),
    [
        ("unknown flag", "gh pr diff --stat", "gh pr diff --stat"),
        ("unknown flag", "gh api user --slurp", "gh api --slurp"),
        ("unknown flag", "docker exec billing-db --tty", "docker exec --tty"),
        ("unknown flag", "ssh prod-db -Z", "ssh -Z"),
        ("unknown flag", "python -m acme.billing --fast", "python --fast"),
        ("unknown flag", "find -printf", "find -printf"),
        ("unknown flag", "mysql -phunter", ""),
        ("unknown command", "npm run lint", "npm run lint"),
        ("unknown command", "shopctl migrate", "shopctl migrate"),
        ("unknown command", "shopctl acme migrate", ""),
        ("missing program", "python", "python"),
        ("missing program", "/home/ann/bin/tool", ""),
        ("missing module", "python acme", ""),
        ("unknown field", "gh pr view --json merged", ""),
        ("wrong folder", "cd", "cd"),
        ("wrong folder", "cd clients", ""),
        ("some later cause", "tool word", ""),
    ],
)
def test_only_program_subcommand_and_flag_are_shared(cause, signature, public):
    assert shareable(cause, signature) == public
    assert shareable(cause, public) == public
