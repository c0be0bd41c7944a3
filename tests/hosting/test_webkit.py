"""A phone's journey in Safari's engine, through Debian's webkit2gtk-driver and xvfb."""

import os
import subprocess

import httpx
import pytest
from selenium import webdriver
from selenium.common import StaleElementReferenceException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from tests.remote import Room
from tests.support import KEY


@pytest.fixture
def display():
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        yield f":{screen.stdout.readline().strip()}"
        screen.terminate()


@pytest.fixture
def phone(display):
    environment = os.environ | {"DISPLAY": display, "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
    service = webdriver.WebKitGTKService("/usr/bin/WebKitWebDriver", env=environment)
    with webdriver.WebKitGTK(service=service) as browser:
        browser.set_window_size(360, 740)  # its toolbar may keep it a little wider
        yield browser


def shown(phone, selector, text=""):
    """Waits for the element, and checks that its page does not scroll sideways."""

    def found(_):
        matches = phone.find_elements(By.CSS_SELECTOR, f"{selector}:not(.just-appeared)")
        return next((each for each in matches if text in each.text), None)

    element = WebDriverWait(phone, 20, 0.1, [StaleElementReferenceException]).until(found, selector)
    assert phone.execute_script("return document.documentElement.scrollWidth <= innerWidth")
    return element


def test_a_student_plays_alone_and_then_in_a_room(phone, own_server):
    phone.get(own_server.url)
    assert phone.execute_script("return innerWidth") <= 500
    shown(phone, ".seat.as-learner").click()
    for number in (1, 2):
        shown(phone, f"#move-{number}").click()
        shown(phone, f'#game[data-played="{number}"]')
    assert phone.execute_script("return heldReply.name")  # so the difference was unpacked
    phone.get(f"{own_server.url}/levels/halving")
    shown(phone, "button", "Play").click()
    advisor = shown(phone, "label.advisor")
    assert advisor.value_of_css_property("-webkit-user-select") == "none"
    box = advisor.find_element(By.TAG_NAME, "input")
    was_up = box.is_selected()
    box.click()
    assert box.is_selected() != was_up

    with httpx.Client(base_url=own_server.url) as http:
        room = Room(http, rounds=2)
        shown(phone, "header a", "Join").click()
        shown(phone, "[name=code]").send_keys(room.code)
        shown(phone, "button", "Join").click()
        for number, road in ((1, 2), (2, 0)):
            shown(phone, ".heading .round", f"{number}/2")
            shown(phone, f"#move-{road}").click()
            shown(phone, ".receipt", ("Lake Road", "", "Hill Pass")[road])
            room.post("reveal", KEY, round=number)
        shown(phone, "#ending", "Your regret is")
        asked = phone.execute_script("return performance.getEntries().map(({ name }) => name)")
        assert not [each for each in asked if "?version=" in each]  # so the stream came through
        assert [row["choice"] for row in room.export()] == ["2", "0"]
