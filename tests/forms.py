"""Fills in a page's form as a browser would."""

from html.parser import HTMLParser


class Fields(HTMLParser):
    """What a browser would send from the form that posts to `action`, with no button pressed."""

    def __init__(self, page, action):
        super().__init__()
        self.action, self.inside, self.open, self.found, self.seen = action, False, None, {}, False
        self.feed(page)
        assert self.seen, action

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        name = given.get("name")
        if tag == "form":
            self.inside = given.get("action") == self.action and not self.seen
            self.seen |= self.inside
        elif self.inside and tag == "input" and name:
            if given.get("type") not in ("checkbox", "radio") or "checked" in given:
                self.found.setdefault(name, []).append(
                    given.get("value", "on" * ("checked" in given)) or ""
                )
        elif self.inside and tag in ("select", "textarea"):
            self.open = name
            self.found.setdefault(name, []).append("")
        elif self.inside and tag == "option" and "selected" in given:
            self.found[self.open][-1] = given["value"]

    def handle_data(self, data):
        if self.inside and self.open and self.lasttag == "textarea":
            self.found[self.open][-1] += data

    def handle_endtag(self, tag):
        self.open = None if tag in ("select", "textarea") else self.open
        self.inside &= tag != "form"


def form_on(page, action):
    return {k: v for k, v in Fields(page, action).found.items() if k != "csrf_token"}


def submit(visitor, page, action=None, **changes):
    """Opens a page, and sends one of its forms with some changes."""
    fields = form_on(visitor.get(page).text, action or page)
    return visitor.post(action or page, **fields | changes)
