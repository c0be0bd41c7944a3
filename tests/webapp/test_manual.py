import re
from urllib.parse import urljoin

from webapp.manual import NAMES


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


def test_only_the_instructor_can_read_the_answers(visitor, teacher):
    assert [who.get("/manual/answers").status_code for who in (visitor, teacher)] == [403, 200]
    assert 'href="/manual/first-class"' in teacher.get("/teach").text
    assert visitor.get("/manual/pictures/..%2Fanswers.md").status_code == 404
