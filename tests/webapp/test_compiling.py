"""Our way of compiling templates draws what Jinja's own way does."""

import jinja2
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markupsafe import Markup

from webapp.server.compiling import DirectCode

SOURCES = [
    "{{ v }}|{{ v if v }}|{{ v if not v }}|{{ v if v else '<' }}|{{ '<' ~ v }}|{{ [v]|join('&') }}",
    "{% macro m(a, b='<') %}{{ a }}{{ b }}{{ kwargs }}{% endmacro %}"
    "{{ m(v) }}{{ m(b=v, a=1, c=v) }}",
    "{% macro m() %}<p>{{ caller(v) }}</p>{% endmacro %}{% call(x) m() %}{{ x }}{% endcall %}",
    "{% block b %}{% for x in v, v %}{{ same(x) }}{{ same(*[x]) }}{% endfor %}{% endblock %}"
    "{{ self.b() }}",
    "{% set drawn %}<i>{{ v }}</i>{% endset %}{{ drawn }}{{ same(drawn ~ v) }}",
    "{{ same(**{'x': v}) }}",
    "{{ '<' if v else v if v is none }}{{ v * 101 if v is string else ('<'|safe if v) }}",
]


class Direct(jinja2.Environment):
    code_generator_class = DirectCode


class Sneaky(int):
    def __str__(self):
        return "<script>"


TEXTS = st.text("<>&'\"a ")


@pytest.mark.parametrize("source", SOURCES)
def test_a_value_is_escaped_as_jinja_would(source):
    ours, usual = (
        kind(autoescape=True).from_string(source) for kind in (Direct, jinja2.Environment)
    )

    @given(TEXTS | TEXTS.map(Markup) | st.integers() | st.floats() | st.none() | st.lists(TEXTS))
    @example(Sneaky(1))
    @example(True)
    def agree(value):
        known = {"v": value, "same": lambda x: x}
        assert ours.render(known) == usual.render(known)

    agree()


def test_no_function_that_templates_can_call_expects_the_context(app):
    assert not [each for each in app.jinja_env.globals.values() if "jinja_pass_arg" in dir(each)]
