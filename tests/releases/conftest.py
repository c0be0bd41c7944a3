"""Opens an archive that a released version left."""

import json
import shutil
from contextlib import ExitStack, closing
from types import SimpleNamespace

import pytest
from itsdangerous import TimestampSigner
from jinja2 import FileSystemBytecodeCache

from tests.support import KEY
from webapp.server.app import create_app
from webapp.storage import Store


@pytest.fixture
def unpack(request, tmp_path_factory):
    """Gives an archive's facts, its `folder`, and the `location` of its database, not upgraded."""

    def unpacked(archive):
        shutil.unpack_archive(archive, folder := tmp_path_factory.mktemp("release"))
        location = str(folder / "arena.sqlite3")
        if request.config.getoption("--postgres"):
            location = request.getfixturevalue("cluster").copy_of(location)
        kept = json.loads((folder / "kept.json").read_text("utf-8"))
        return SimpleNamespace(folder=folder, location=location, **kept)

    return unpacked


@pytest.fixture(scope="session")
def compiled_templates(tmp_path_factory):
    """Compiling them again for each application would take most of these tests' time."""
    return FileSystemBytecodeCache(tmp_path_factory.mktemp("templates"))


@pytest.fixture
def reopen(monkeypatch, compiled_templates):
    """Adds today's `store` and `app` to what was unpacked, and a `browser` with its cookie."""

    def reopened(release):
        release.store = stores.enter_context(closing(Store(release.location)))
        release.app = app = create_app(release.store)
        app.testing, app.jinja_env.bytecode_cache = True, compiled_templates
        # Cookies are read on the day that the last was made, or they would expire.
        _, made = app.session_interface.get_signing_serializer(app).loads(
            release.cookie, return_timestamp=True
        )
        release.made = int(made.timestamp())
        monkeypatch.setattr(TimestampSigner, "get_timestamp", lambda _: release.made)
        release.browser = app.test_client()
        release.browser.set_cookie(app.config["SESSION_COOKIE_NAME"], release.cookie)
        return release

    monkeypatch.setenv("REGRET_ARENA_KEY", KEY)
    with ExitStack() as stores:
        yield reopened
