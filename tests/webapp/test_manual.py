import re
from urllib.parse import urljoin

import pytest

from game.levels import LEVELS
from tests.support import CHECKOUT
from webapp.manual import DOCS, MOVED, NAMES, page_called

TEMPLATE_LINK = re.compile(
    r"""(?:manual_link\(|"manual\.page", [^)]*name=)"([\w-]+)"(?:, _anchor="([\w-]+)")?"""
)


def exists(name, heading):
    return name in NAMES and (not heading or f'id="{heading}"' in page_called(name).body)


def test_every_page_of_the_manual_opens_and_its_links_lead_somewhere(teacher):
    pages = {f"/manual/{name}": teacher.get(f"/manual/{name}").text for name in NAMES}
    assert len(pages) > 15
    for address, page in pages.items():
        article = page.partition("<article")[2]
        assert "$" not in re.sub(r"<code.*?</code>", "", article, flags=re.S), address
        for link in re.findall(r'(?:href|src)="([^":]+)"', article):
            target, _, heading = urljoin(address, link).partition("#")
            assert target in pages or teacher.get(target).status_code == 200, (address, link)
            assert not heading or f'id="{heading}"' in pages[target], (address, link)


def test_links_from_the_templates_and_the_readme_lead_somewhere():
    templates = "".join(path.read_text("utf-8") for path in CHECKOUT.glob("templates/**/*.html"))
    links = TEMPLATE_LINK.findall(templates)
    assert {("puzzles", "write-your-own-puzzle"), ("lms", "")} <= set(links)
    readme = (CHECKOUT / "README.md").read_text("utf-8")
    links += re.findall(r"\(docs/([\w-]+)\.md#?([\w-]*)\)", readme)
    assert [link for link in links if not exists(*link)] == []


def test_the_index_links_to_every_page():
    linked = re.findall(r"\(([\w-]+)\.md\)", (DOCS / "index.md").read_text("utf-8"))
    assert set(linked) == NAMES - {"index"}


def test_every_level_is_named():
    named = re.findall(r"`([\w-]+)`", (DOCS / "playing.md").read_text("utf-8"))
    assert set(LEVELS) <= set(named)


@pytest.mark.parametrize("former", MOVED)
def test_a_former_page_leads_to_its_subject(visitor, former):
    answer = visitor.get(f"/manual/{former}")
    name, _, heading = answer.location.removeprefix("/manual/").partition("#")
    assert answer.status_code == 301 and exists(name, heading)


def test_teach_links_to_the_manual_whose_pictures_open_no_other_file(visitor, teacher):
    assert 'href="/manual/first-class"' in teacher.get("/teach").text
    assert visitor.get("/manual/pictures/..%2Fhomework.md").status_code == 404


def test_the_map_names_every_module():
    listed = (CHECKOUT / "docs/architecture.md").read_text("utf-8").split("```")[1]
    for package, names in zip(("webapp", "game"), listed.split("\ngame/"), strict=True):
        paths = [each for each in (CHECKOUT / package).iterdir() if each.name[0] not in "_."]
        own = [each.name + "/" * each.is_dir() for each in paths if each.name != "py.typed"]
        assert set(own) <= set(names.split())
