import pytest

from engine.pages.note_text import tidied
from engine.pages.secret_parts import pieces_of, public_text


@pytest.mark.parametrize(
    ("text", "public"),
    [
        ("---\nmotive: x\n---\na", "a"),
        ("\ufeff---\r\nmotive: x\r\n...\r\na", "a"),
        ("---\nmotive: x\n\na", "a"),
        ("a\n\n---\n\nb", "a\n\n---\n\nb"),
        ("a %% x %% b <!-- x --> c", "a b c"),
        ("a %% x\n\n## Looks\nx %% b", "a b"),
        ("a %% x\n\nx", "a"),
        ("a <!-- x\n\nx", "a"),
        ("a %% x ` <!-- %% b", "a b"),
        ("a `%%` b %% x %% c", "a `%%` b c"),
        ("```\n%% a\n```\nb %% x %%", "```\n%% a\n```\nb"),
        ("```\na %% x", "```\na"),
        ("    %% x %%\n\na", "a"),
        ("> [!secret]\n> x\n\na", "a"),
        ("> [!GM]- Title x\n> x\nx\n\n> [!note]\n> a", "> [!note]\n> a"),
        ("> [!secret|wide]\n> x\n%% x %%\n> x\n\na", "a"),
        ("> a\n> > [!secret]\n> > x\n>\n> b", "> a\n>\n> b"),
        ("> a\n> [!secret]\n> x", "> a"),
        ("- a\n  > [!gm]\n  > x\n- b", "- a\n- b"),
        ("\t> [!gm]\n\t> x\n\na", "a"),
        ("```ad-secret\nx\n```\na", "a"),
        ("## Secrets\nx\n### Deeper\nx\n## Looks\na", "## Looks\na"),
        ("### GM notes:\nx\n# Top\na", "# Top\na"),
        ("## **🔒 GM** ##\nx\n> ## Quoted\nx", ""),
        ("Secret\n======\nx\n\n## Less\nx\n\nLooks\n=====\na", "Looks\n=====\na"),
        ("## GM %% x %%\nx\n```\n## Code\n```\nx\n%%\n## Commented\n%%\nx", ""),
        ("%%\n## Secrets\n%%\na", "a"),
        ("```\n## Secrets\n```\na", "```\n## Secrets\n```\na"),
        ("##\xa0Secrets\nx", ""),
        ("## Secret door\na", "## Secret door\na"),
        ("> [!gm]\n> ## Secrets\n> x\n\na", "a"),
        ("<div>\n## Secrets\nx\n</div>", "<div>"),
        (
            "[the count](people/Dracula%20Jr.md) [a](https://example.org)",
            "[[people/Dracula Jr|the count]] [a](https://example.org)",
        ),
    ],
)
def test_what_is_left_for_players(text, public):
    assert public_text(tidied(text)) == public
    assert "".join(piece.text for piece in pieces_of(tidied(text))) == tidied(text)
