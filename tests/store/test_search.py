from frictionloop.store import events
from frictionloop.store.search import search
from tests.support import event


def test_every_word_must_be_there_as_typed_in_any_case(store):
    quotes = ["Use 100% of it", "use 1000 of it", "snake_case please", "Не трогай тесты", "不要用 pip"]
    events.add(store, [event("/shop", quote) for quote in quotes] + [event("/blog", "use it", confidence="low")])

    def found(words, project="/shop", **options):
        return sorted(each.quote for each in search(store, project, words, limit=9, **options))

    assert found("it USE") == quotes[:2]
    assert found("100%") == quotes[:1]
    assert found("_") == quotes[2:3]
    assert found("не") == quotes[3:4]
    assert found("不要") == quotes[4:]
    assert found("' OR 1 --") == []
    assert found("use", None, state="pending") == ["use it"]
    assert len(found("", skip=4)) == 1
