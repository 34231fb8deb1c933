"""One made-up secret for each row of the pattern table."""

import random
import re

from frictionloop.kernel.secret_patterns import PATTERNS


def made_up_secrets():
    """(name, the text that holds it, the secret)"""
    rng = random.Random(7)

    def noise(_):
        return "".join(rng.choice(kind) for kind in ("abcdefgh", "QRSTUVW", "23456789") * 4)

    filled = [(name, re.sub(r"\*", noise, example)) for name, _, _, example in PATTERNS]
    return [(name, re.sub("[«»]", "", text), re.search("«(.*)»", text, re.DOTALL)[1]) for name, text in filled]
