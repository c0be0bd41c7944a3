import pytest

from tests.classroom import field
from tests.support import KEY, Visitor

CHROME = {
    "Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,image/avif,image/webp,"
    "image/apng,*/*;q=0.8,application/signed-exchange;v=b3;q=0.7"
}


def test_signing_in_leads_to_the_page_that_was_asked_for(teacher, visitor):
    wanted = f"{teacher.room}/roster?name=x"
    form = visitor.get(wanted, headers=CHROME).text
    assert "regret-arena key" in form
    refused = visitor.post("/sign-in", key="wrong", next=field(form, "next")).text
    assert visitor.post("/sign-in", key=KEY, next=field(refused, "next")).location == wanted


@pytest.mark.parametrize("onward", ["https://a.test/", "//a.test", "/\\a.test", "/\t/a.test"])
def test_signing_in_never_leads_to_another_site(visitor, onward):
    assert visitor.post("/sign-in", key=KEY, next=onward).location == "/teach"


def test_signing_out_ends_that_session_on_the_server_and_no_other(app, teacher):
    copy, colleague = Visitor(app), Visitor(app)
    name = app.config["SESSION_COOKIE_NAME"]
    copy.client.set_cookie(name, teacher.client.get_cookie(name).value)
    colleague.post("/sign-in", key=KEY)
    roster = f"{teacher.room}/roster"
    assert copy.get(roster).status_code == 200
    teacher.post("/sign-out")
    assert [each.get(roster).status_code for each in (teacher, copy, colleague)] == [403, 403, 200]
    teacher.post("/sign-in", key=KEY)
    assert [each.get(roster).status_code for each in (teacher, copy)] == [200, 403]


def test_somebody_who_has_yet_to_sign_in_is_offered_the_first_class(visitor):
    assert 'href="/manual/first-class"' in visitor.get("/teach").text
    assert visitor.get("/manual/first-class").status_code == 200
