from hypothesis import given
from hypothesis import strategies as st

from engine.model.campaign import Campaign, Character, Effect, new_id
from engine.model.changes import apply, diff, inverse, stale

NAMES = st.sampled_from("abc")
EFFECTS = st.dictionaries(NAMES, st.builds(Effect, rounds=st.none() | st.integers(1, 2)))
SHEETS = st.dictionaries(st.just("game"), st.dictionaries(NAMES, st.integers(0, 1), min_size=1))
CHARACTERS = NAMES.flatmap(
    lambda id: st.builds(
        Character, st.just(id), st.just(id), npc=st.booleans(), effects=EFFECTS, extra=SHEETS
    )
)
CAMPAIGNS = st.builds(
    Campaign,
    st.just("game"),
    characters=st.lists(CHARACTERS, max_size=3).map(lambda some: {it.id: it for it in some}),
    records=st.dictionaries(NAMES, NAMES).map(lambda macros: {"macros": macros} if macros else {}),
)


@given(CAMPAIGNS, CAMPAIGNS)
def test_changes_lead_there_and_back(old, new):
    changes = diff(old, new)
    assert stale(old, changes) == []
    for start, steps, end in ((old, changes, new), (new, changes, new), (new, inverse(changes), old)):
        result = apply(start, steps)
        assert (result, list(result.characters)) == (end, list(end.characters))


def test_ids_are_readable_and_never_repeat():
    assert new_id("Zoë D'Arcy") == "zoe-darcy"
    assert new_id("???") == "character"
    assert new_id("Ogre", {"ogre"}, {"ogre~2"}) == "ogre~3"
