"""Sheets that were stored while a curly apostrophe made another name."""

from alembic import command
from alembic.config import Config

from webapp.homework.identity import key_of
from webapp.storage import Store, homework
from webapp.storage.database import open_backend

OLD_ROWS = """
INSERT INTO assignments VALUES ('C', 'Week 3', 'Name', '["halving"]', 'UTC', true, 0, 100);
INSERT INTO homework_students VALUES
  ('a', 'C', 'O''Brien', 'o''brien', 'A', 'lot', 1, NULL),
  ('b', 'C', 'O’Brien', 'o’brien', 'B', 'lot', 2, 200),
  ('c', 'C', 'D\u00b4Arcy', 'd\u0301arcy', 'C', 'lot', 3, NULL);
INSERT INTO homework_devices VALUES ('C', 'phone', 'b');
INSERT INTO homework_answers VALUES ('b', 'halving', 'Half go')"""


def test_they_become_one_students_and_keep_their_work(new_database):
    backend = open_backend(location := new_database())
    with backend.transaction(backend.begin_write) as db:
        config = Config(attributes={"connection": db})
        config.set_main_option("script_location", "webapp.storage:migrations")
        command.upgrade(config, "0006")
        for statement in OLD_ROWS.split(";"):
            db.exec_driver_sql(statement)
    backend.engine.dispose()

    store = Store(location)
    with store.read() as db:
        sheets = homework.students_of(db, "C")
        assert homework.answers_of(db, sheets[1]) == {"halving": "Half go"}
        assert homework.sheet_on(db, "C", "phone") == "b"
    store.close()
    found = [(each.name_key, each.extension) for each in sheets]
    assert found == [("o'brien", 200), ("o'brien", 200), ("d'arcy", None)]
    assert all(each.name_key == key_of(each.name) for each in sheets)
