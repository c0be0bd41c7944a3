"""The macros of templates/parts.html, which every template can use without importing them."""

import pytest
from flask import render_template_string

from webapp.server.templating import attributes


@pytest.fixture
def draw(app):
    with app.test_request_context():
        yield render_template_string


def test_arguments_become_attributes():
    given = {"data_key": "k", "required": True, "hidden": False, "id": None, "value": 0, "alt": ""}
    assert attributes(given) == ' data-key="k" required value="0" alt=""'


def test_what_was_typed_stays_text_in_a_field(draw):
    field = draw('{{ field(typed, "name", typed, help=typed, title=typed) }}', typed='"><i>')
    assert field.count("&#34;&gt;&lt;i&gt;") == 4 and "<i>" not in field


def test_a_posting_form_carries_the_token(draw):
    form = draw('{% call post_form("/there", htmx=true) %}{{ hidden(step=3) }}{% endcall %}')
    assert form.startswith('<form method="post" action="/there" hx-post="/there">')
    assert 'name="csrf_token"' in form and 'name="step" value="3"' in form


def test_a_macro_has_no_space_around_it(draw):
    macro = '{% macro bold(text,\n  unused="5% ") %}\n  <b>{{ text }}</b>\n{% endmacro %}'
    assert draw(macro + '({{ bold("a") }}, {{ link_to("home.index", "b", c=1) }})') == (
        '(<b>a</b>, <a href="/?c=1">b</a>)'
    )


def test_a_select_shows_what_is_chosen(draw):
    select = draw('{{ select("Pace", "pace", {1: "Slow", 2: "Fast"}, 2) }}')
    assert '<option value="1">Slow<' in select and '<option value="2" selected>Fast<' in select
