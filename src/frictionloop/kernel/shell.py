"""A shell command line as the simple commands that it would run."""

from frictionloop.kernel.native import extension
from frictionloop.kernel.shell_command import Command, within
from frictionloop.kernel.shell_words import is_assignment, wrapped_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from tree_sitter import Node, Parser

    Commands = tuple[Command, ...]

__all__ = ["Command", "parse", "within"]

# Bounds on the work that one line can cause.
_MAX_DEPTH, _MAX_SCRIPTS, _MAX_VALUE = 60, 500, 4096
_SEQUENCES = ("program", "subshell", "compound_statement", "command_substitution", "process_substitution")
_REDIRECTS = ("file_redirect", "heredoc_redirect", "herestring_redirect")
_parsers: "list[Parser]" = []


def parse(line: str) -> list[Command]:
    """The simple commands in source order. Of a line that is cut short or malformed, those that can be made out."""
    walk = _Walk()
    for command in walk.script(line, ()):
        command.decisive = True
    return walk.commands


def _parser() -> "Parser":
    if not _parsers:
        binding = extension("tree_sitter", "_binding")
        _parsers.append(binding.Parser(binding.Language(extension("tree_sitter_bash", "_binding").language())))
    return _parsers[0]


class _Walk:
    """A visit takes the commands that must have succeeded to get there, and returns those its success proves."""

    def __init__(self) -> None:
        self.commands: list[Command] = []
        self._variables: dict[str, str] = {}
        self._folder = ""
        self._piped = ""  # for the next command
        self._depth = self._scripts = 0
        self._errexit = self._pipefail = False

    def script(self, text: str, after: "Commands") -> "Commands":
        source = text.replace("\r\n", "\n").replace("\\\n", "").encode("utf-8", "replace")
        return self._visit(_parser().parse(source).root_node, after)

    def _visit(self, node: "Node", after: "Commands", redirects: "Sequence[Node]" = ()) -> "Commands":
        if self._depth > _MAX_DEPTH:
            return ()
        self._depth += 1
        kind = node.type
        proven: Commands = ()
        if kind == "command":
            proven = self._command(node.named_children, after, redirects)
        elif kind == "redirected_statement":
            proven = self._redirected(node, after, redirects)
        elif kind == "list":
            proven = self._list(node, after, redirects)
        elif kind == "pipeline":
            proven = self._pipeline(node, after, redirects)
        elif kind in ("variable_assignment", "variable_assignments"):
            self._command(node.named_children if kind.endswith("s") else [node], after, redirects)
        else:
            if kind in _SEQUENCES:
                proven = self._sequence(node, after)
            else:
                self._inside(node, after)
            if redirects:
                self._command([], after, redirects)
        self._depth -= 1
        return proven

    def _inside(self, node: "Node", after: "Commands") -> None:
        for child in node.named_children:
            if child.named_child_count:
                self._visit(child, after)

    def _sequence(self, node: "Node", after: "Commands") -> "Commands":
        outside = self._folder, self._errexit, self._pipefail
        proven: Commands = ()
        last: Commands = ()
        for child in node.children:
            if child.type == "&":
                last = ()
            elif child.is_named and child.type != "comment":
                proven = (*proven, *last)[-_MAX_DEPTH:] if self._errexit else ()
                last = self._visit(child, (*after, *proven))
        if node.type != "compound_statement":
            self._folder, self._errexit, self._pipefail = outside
        return (*proven, *last)

    def _pipeline(self, node: "Node", after: "Commands", redirects: "Sequence[Node]") -> "Commands":
        *first, last = node.named_children
        proven: Commands = ()
        for part in first:
            piped = self._visit(part, after)
            self._piped = piped[-1].printed if piped else ""
            body = part.child_by_field_name("body")
            if self._pipefail:
                proven += piped
            elif piped and body and body.type == "list":  # the grammar reads `a && b 2>&1 | c` as `{ a && b; } | c`
                proven += piped[-1].after
        return (*proven, *self._visit(last, after, redirects))

    def _list(self, node: "Node", after: "Commands", redirects: "Sequence[Node]") -> "Commands":
        links = []  # a long chain nests to the left
        while node.type == "list":
            parts = [child for child in node.children if child.type != "comment"]
            links.append((parts[1].type, parts[-1]))
            node = parts[0]
        proven = self._visit(node, after)
        while links:
            sign, right = links.pop()
            proven = self._link(proven, sign, right, after, () if links else redirects)
        return proven

    def _link(
        self, left: "Commands", sign: str, right: "Node", after: "Commands", redirects: "Sequence[Node]" = ()
    ) -> "Commands":
        if sign == "&&":
            return (*left, *self._visit(right, (*after, *left), redirects))[-_MAX_DEPTH:]
        self._visit(right, after, redirects)
        return ()

    def _redirected(self, node: "Node", after: "Commands", outer: "Sequence[Node]") -> "Commands":
        redirects = [child for child in node.named_children if child.type in _REDIRECTS]
        body = node.child_by_field_name("body")
        every = [*redirects, *outer]
        proven = self._visit(body, after, every) if body else self._command([], after, every)
        # The grammar hangs the rest of a here-document's first line on the here-document.
        for redirect in redirects:
            if right := redirect.child_by_field_name("right"):
                sign = redirect.child_by_field_name("operator")
                proven = self._link(proven, sign.type if sign else "&&", right, after)
            for child in redirect.named_children:
                if child.type == "pipeline":
                    self._piped = proven[-1].printed if proven else ""
                    proven = self._visit(child, after)
        return proven

    def _command(self, parts: "Sequence[Node]", after: "Commands", redirects: "Sequence[Node]") -> "Commands":
        command = Command([], self._folder, after)
        command.stdin, self._piped = self._piped, ""
        self.commands.append(command)
        for part in (*parts, *redirects):
            if part.type in _REDIRECTS:
                self._redirect(command, part)
            elif part.type == "variable_assignment":
                value = part.child_by_field_name("value")
                command.assignments[_text(part.children[0])] = self._word(value, after) if value else ""
            elif part.type == "subshell":  # as in `time (a; b)`
                self._visit(part, after)
            elif part.type != "comment":
                command.argv.append(self._word(part, after))
        if not command.argv:
            self._variables.update({name: value[:_MAX_VALUE] for name, value in command.assignments.items()})
        return self._run(command)

    def _redirect(self, command: Command, node: "Node") -> None:
        if node.type == "file_redirect":
            # The grammar takes any arguments after the target for further targets.
            words = [self._word(each, command.after) for each in node.children_by_field_name("destination")]
            sign = next((child.type for child in node.children if not child.is_named), "")
            command.redirects += [(sign, target) for target in words[:1]]
            command.argv += words[1:]
        elif node.type == "herestring_redirect":
            command.stdin = self._word(node.children[-1], command.after)
        else:
            command.argv += [self._word(each, command.after) for each in node.children_by_field_name("argument")]
            for child in node.named_children:
                if child.type in _REDIRECTS:
                    self._redirect(command, child)
                elif child.type == "heredoc_body":
                    command.stdin = _text(child)
                    self._inside(child, command.after)

    def _run(self, command: Command) -> "Commands":
        """Look through wrappers, and follow what the command does to the shell itself."""
        while command.argv and (at := wrapped_at(command.argv)):
            while at < len(command.argv) and is_assignment(command.argv[at]):
                name, _, command.assignments[name] = command.argv[at].partition("=")
                at += 1
            command.wrappers.append(command.argv[:at])
            del command.argv[:at]
        program, rest = command.program, command.argv[1:]
        if program in ("cd", "pushd"):
            target = (command.arguments.words or ["~"])[0]
            self._folder = within(self._folder, "$OLDPWD" if target == "-" else target)
        elif program == "popd":
            self._folder = ""
        elif program == "set":
            self._set(rest)
        elif program == "find":
            self._found(command)
        elif (script := command.script) and self._scripts < _MAX_SCRIPTS:
            self._scripts += 1
            first, outside = len(self.commands), (self._errexit, self._pipefail)
            self._errexit = self._pipefail = False
            self._set(rest[:-1])
            proven = self.script(script, command.after)
            self._errexit, self._pipefail = outside
            shell = [command.argv[0], "-c"] if program != "eval" and script in rest else command.argv[:1]
            for inner in self.commands[first:]:
                inner.wrappers[:0] = [*command.wrappers, shell]
                inner.assignments = command.assignments | inner.assignments
            return (command, *proven)
        return (command,)

    def _set(self, options: list[str]) -> None:
        for before, option in zip(["", *options], options, strict=False):
            if option == "pipefail":
                self._pipefail = before.startswith("-")
            elif option.startswith(("-", "+")) and option[1:].isalpha() and "e" in option:
                self._errexit = option[0] == "-"

    def _found(self, find: Command) -> None:
        inner: Command | None = None
        for word in [*find.argv, ";"]:
            if word in ("-exec", "-execdir"):
                inner = Command([], find.folder, find.after)
            elif inner and word in (";", "+"):
                self.commands.append(inner)
                self._run(inner)
                inner = None
            elif inner:
                inner.argv.append(word)

    def _word(self, node: "Node", after: "Commands") -> str:
        kind, text = node.type, _text(node)
        if kind == "word":
            return _unescape(text, "")
        if kind == "raw_string":
            return text[1:-1]
        if kind == "ansi_c_string":
            return text[2:-1].replace("\\n", "\n").replace("\\t", "\t").replace("\\'", "'")
        if kind in ("command_name", "concatenation"):
            return "".join(self._word(child, after) for child in node.children)
        if kind == "string":
            source, start, word = node.text or b"", node.start_byte, ""
            at = 1
            for child in node.named_children:
                if child.type != "string_content":
                    # An expansion's node can begin with the blanks before it.
                    begins = child.end_byte - len((child.text or b"").lstrip()) - start
                    word += _unescape(source[at:begins].decode("utf-8", "replace"), '"$`\\') + self._word(child, after)
                    at = child.end_byte - start
            return word + _unescape(source[at:].removesuffix(b'"').decode("utf-8", "replace"), '"$`\\')
        if node.named_child_count:
            self._visit(node, after)
        if kind in ("simple_expansion", "expansion"):
            return self._variables.get(text.strip().strip("${}"), text.strip())
        return text.strip()


def _text(node: "Node") -> str:
    return (node.text or b"").decode("utf-8", "replace")


def _unescape(text: str, only: str) -> str:
    """Without the backslashes that quote the next character: any, or only these."""
    if "\\" not in text:
        return text
    kept, characters = [], iter(text)
    for character in characters:
        if character == "\\":
            following = next(characters, "")
            character = following if not only or following in only else character + following
        kept.append(character)
    return "".join(kept)
