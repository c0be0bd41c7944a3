"""Every level played to its end on a phone, with the numbers on screen checked."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.driving import SMALL_PHONE, assert_fits, move, played, scores, start, switch_on
from tests.browser.hall import QuickHall, pick
from tests.game import exact

pytestmark = pytest.mark.reuses_pages

ROUNDS = 6  # enough for the best choice to change, and for an opponent to find a habit


def latest_cells(page):
    page.locator("#sidebar").scroll_into_view_if_needed()
    expect(page.locator("#sidebar.absent")).to_have_count(0)
    return page.locator("#history tbody tr:first-child td").all_inner_texts()


def advice_on(page):
    return [int("▲" in text) for text in page.locator(".advisor .says").all_inner_texts()]


def best_advisor(rounds):
    return min(sum(advice[i] != label for advice, label in rounds) for i in range(4))


@pytest.mark.parametrize("level", ["commute", "commute-shifting", "commute-adaptive"])
def test_commute(page, level):
    start(page, level, rounds=ROUNDS)
    table, paid = [], 0
    for day in range(ROUNDS):
        assert_fits(page)
        move(page, day % 3)
        table.append(latest_cells(page)[0].split(" · "))
        paid += float(table[-1][day % 3])
    best = min(sum(float(costs[road]) for costs in table) for road in range(4))
    assert scores(page) == pytest.approx((paid, best, paid - best))
    roads = exact.follow_the_leader(table)
    leader = sum(float(costs[road]) for costs, road in zip(table, roads, strict=True))
    cell = page.locator("#rivals tr", has_text="Follow the Leader").locator("td").first
    assert float(cell.inner_text()) == pytest.approx(leader)
    expect(page.locator("#ending")).to_contain_text("Your regret is")


@pytest.mark.parametrize("level", ["market", "market-shifting", "market-adaptive"])
def test_market(page, level):
    start(page, level, rounds=ROUNDS)
    rounds = []
    for _ in range(ROUNDS):
        assert_fits(page)
        advice = advice_on(page)
        move(page, advice[0])
        rounds.append((advice, int(latest_cells(page)[2] == "up")))
    wrong = sum(advice[0] != label for advice, label in rounds)
    assert scores(page) == (wrong, best_advisor(rounds), wrong - best_advisor(rounds))
    expect(page.locator("#ending")).to_contain_text("Your regret is")


def test_contradicting_the_vote_on_show_fools_weighted_majority_every_round(page):
    start(page, "market-maker")
    rounds = []
    for _ in range(12):
        assert_fits(page)
        rounds.append((advice_on(page), int("down" in page.text_content(".call"))))
        move(page, rounds[-1][1])
    assert scores(page) == (12, best_advisor(rounds), 12 - best_advisor(rounds))
    expect(page.locator("#ending")).to_contain_text("every single round")


@pytest.mark.parametrize(
    ("level", "expected"),
    [("optimist-pessimist", (20, 10, 10)), ("optimist-pessimist-randomized", (11.67, 10, 1.67))],
)
def test_the_alternating_attack(page, level, expected):
    start(page, level)
    for label in [1, 0] * 10:
        assert_fits(page)
        move(page, label)
    assert scores(page) == expected
    assert_fits(page, "#next-steps")


@pytest.mark.parametrize(
    ("level", "right", "expected"),
    [
        ("halving", [range(4), range(2), [0]], (3, 0, 3)),
        ("iterated-majority", [[0, 1], [0], []] * 2 + [[0, 1], [0]], (8, 2, 6)),
        ("weighted-majority", [[0, 1], [2, 3], [0, 1], [2, 3], [0, 1], [0], [0]], (7, 2, 5)),
    ],
)
def test_a_budget_game_ends_when_nothing_more_can_be_forced(page, level, right, expected):
    start(page, level)
    for advisors in right:
        assert_fits(page)
        switch_on(page, advisors)
        move(page, 1)
    assert scores(page) == expected
    expect(page.locator("#ending")).to_contain_text("Nothing more can be forced")


def test_the_vote_shows_before_the_move_and_a_refusal_keeps_the_board(page):
    start(page, "halving")
    page.click("#move-1")
    expect(page.locator("#sentence")).to_contain_text("no perfect advisor")
    assert_fits(page)
    for advisor in range(5):
        page.click(f"#up-{advisor}")
    expect(page.locator(".call")).to_have_text("I say up")
    move(page, 0)
    assert scores(page) == (1, 0, 1)


def test_many_advisors_are_split_with_a_stepper(page):
    start(page, "halving", experts=32)
    for half in (16, 8, 4, 2, 1):
        assert_fits(page)
        page.locator(".stepper input").first.fill(str(half + 1))
        page.get_by_label("One fewer says up").first.click()
        expect(page.locator(".balance")).to_contain_text("up 50%")
        move(page, 1)
    assert scores(page) == (5, 0, 5)


def test_elimination(page):
    start(page, "elimination")
    for switch in range(6):
        assert_fits(page)
        switch_on(page, [switch])
        expect(page.locator(".call")).to_have_text("I guess on")
        move(page, 0)
        if switch == 1:
            switch_on(page, [0, 1])
            page.click("#move-1")
            expect(page.locator("#sentence")).to_contain_text("rounds 1 and 2")
            expect(page.locator("#up-1")).to_be_checked()
    assert scores(page) == (6, 0, 6)
    expect(page.locator("#ending")).to_contain_text("You forced 6 mistakes")


def set_traffic(page, costs):
    for road, cost in enumerate(costs):
        page.fill(f"#cost-{road}", str(cost))
    assert_fits(page)
    move(page, 0)


def test_jamming_the_leader(page):
    start(page, "traffic-leader")
    for costs in [(0.5, 0)] + [(0, 1), (1, 0)] * 4 + [(0, 1)]:
        set_traffic(page, costs)
    assert scores(page) == (9.5, 4.5, 5)
    expect(page.locator("#ending")).to_be_visible()


def test_jamming_the_dice_shows_expected_and_drawn_cost(page):
    start(page, "traffic-randomized")
    table, drawn = [(1, 0, 0), (0, 1, 0)] * 5, 0
    for costs in table:
        set_traffic(page, costs)
        road = re.search("drew (.*) and", page.inner_text("#sentence"))[1]
        drawn += costs[["Lake Road", "Main Street", "Hill Pass"].index(road)]
    expected = round(sum(exact.randomized_weighted_majority(table, "0.5")), 2)
    assert scores(page) == (expected, 0, expected)
    assert page.inner_text("#paid") == str(drawn)


@pytest.mark.parametrize("level", ["commute", "jam-leader", "jam-fixed-share"])
def test_32_roads_fit_a_phone(page, level):
    start(page, level, experts=32)
    move(page, 0)
    assert_fits(page)
    expect(page.locator("#sentence")).to_contain_text("Route ")  # buttons have only numbers


def test_32_roads_fit_a_phone_in_lock_step(device):
    hall = QuickHall(device)
    phone = hall.phone()
    hall.begin("lockstep", experts=32)
    pick(phone, 31)
    hall.press("Reveal round")
    played(phone, 1)
    assert_fits(phone, ".receipt")


def test_the_tallest_boards_fit_the_smallest_phone(page):
    usual = page.viewport_size
    page.set_viewport_size(SMALL_PHONE)
    for level in ("traffic-randomized", "flights", "boosting", "winnow"):
        start(page, level)
        move(page, 0)
        assert_fits(page)
    expect(page.locator(".wall i").first).to_have_css("font-size", "12px")
    page.set_viewport_size(usual)


def test_a_card_starts_the_opponent_that_is_chosen(page):
    page.goto("/")
    expect(page.get_by_role("button", name="Roadworks ahead")).to_be_hidden()
    page.get_by_role("radio", name="Roadworks").check()
    expect(page.get_by_role("button", name="The morning commute")).to_be_hidden()
    page.get_by_role("button", name="Roadworks ahead").click()
    expect(page.locator("#level")).to_have_text("Roadworks ahead")
