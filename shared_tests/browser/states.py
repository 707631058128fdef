"""A walk through every state of every page. Each step yields a name, and a text that shows it."""

from urllib.parse import urljoin, urlsplit

from playwright.sync_api import expect

from shared_tests.browser.steps import click, lose, play, press, start
from shared_tests.guest import Guest
from shared_tests.promises.cookie_format import serializer
from shared_tests.services import SECRET

GOMOKU_LOSS = "112,126,113,111,96,128,97,127,129,145,95,94,67,81,99,98,114,144,115,116,83,131,51"
SLIDE = "64,40,39,38,42,36,37,48,54,18,65,34,23,62,15,45,63,27,2,6,9,32,17,35,24,33"
EARLIER_TOTALS = {"format": 1, "game": {"choices": {}, "first": "X"}, "score": {"won": 12, "X": 3}}


def before_the_end(level, moves):
    game = {"id": "1", "choices": {"difficulty": level}, "first": "X", "moves": moves}
    return {"format": 2, "game": game}


def set_cookie(page, value):
    page.context.add_cookies([{"name": "tictactoe", "value": value, "url": urljoin(page.url, "/")}])
    page.goto("/game")


def visit_a_room(page):
    start(page, variant="misere")
    press(page, "Send a link", "link")
    yield "room-set-up", "Who goes first?"
    page.check("#clock-60")
    press(page, "Make the link")
    yield "room-invitation", "Send this link"
    friend = Guest(urljoin(page.url, "/").rstrip("/"), urlsplit(page.url).path)
    friend.act("join", name="Maximiliana Wolfgang")
    yield "room-your-turn", "Your turn"
    play(page, 4)
    yield "room-their-turn", "Your friend's turn"
    friend.act("move/7")
    friend.act("takeback")
    yield "room-offer", "take their last move back"
    press(page, "No")
    press(page, "Give up", "link")
    yield "room-give-up", "Give up this game?"
    press(page, "No, play on", "link")
    play(page, 0)
    friend.act("move/1")
    expect(page.locator("h1")).to_have_text("Your turn")
    play(page, 8)
    yield "room-loss", "On move"
    press(page, "Play again")
    yield "room-asked", "You asked to play again"
    friend.act("rematch")
    press(page, "Earlier games", "link")
    yield "room-series", "Games in this room"
    friend.act("move/4")
    page.goto("/games")
    yield "games-with-rooms", "Your turn"
    page.goto("/")
    yield "friend-waits", "A friend is waiting"
    friend.act("resign")
    friend.make_room(variant="gomoku")
    page.goto(friend.room)
    yield "room-join", "A friend invites you"
    page.goto(friend.private_link())
    yield "room-carry", "Carry on here?"
    Guest(friend.url, friend.room).act("join")
    page.goto(friend.room)
    yield "room-watching", "You are watching"
    page.goto("/room/gone")
    yield "room-gone", "no such game"


def visit_the_course(page):
    page.request.post("/play_from", form={"moves": "0,4,8"})
    page.goto("/game")
    press(page, "Hint")
    yield "hint-question", "keep them busy"
    press(page, "Show me")
    yield "hint-rule", "Rule: If they could fork"
    press(page, "Learn", "link")
    yield "course", "Never lose again"
    page.goto("/learn/fork")
    yield "course-example", "Tap a dashed square."
    click(page, page.locator(".suggested").first)
    yield "course-right", "Right!"
    page.goto("/learn/test")
    play(page, 4)
    yield "course-test", "Safe!"
    page.goto("/learn/stop_fork")
    click(page, page.locator(".cell:not(.suggested, [aria-disabled])").first)
    yield "course-wrong", "Not that one"
    set_cookie(page, serializer(SECRET).dumps({"format": 3, "passed": ["test"]}))
    page.goto("/learn/test")
    yield "certificate", "Proven unbeatable"


def visit_the_puzzles(page):
    page.goto("/puzzles")
    yield "puzzles", "Puzzle of the day"
    page.goto("/puzzle?variant=ultimate&wins_in=3&seed=1")
    yield "puzzle-ultimate", "Win in 3 moves."
    page.goto("/puzzle?moves=0,1,4,8")
    play(page, 2)
    yield "puzzle-failed", "Not that one"
    press(page, "Try again", "link")
    play(page, 6, 3)
    yield "puzzle-solved", "Solved!"
    page.goto("/review?variant=misere&moves=1,3,2,8,5,0,6,7,4&line=1")
    yield "misere-line", "safe square"
    page.request.post("/play_from", form={"variant": "misere", "moves": "4,6,2,0"})
    page.goto("/hint")
    yield "misere-hint", "has a tick"
    page.request.post(
        "/play_from", form={"variant": "ultimate", "moves": SLIDE.partition(",9,")[0]}
    )
    page.goto("/hint")
    yield "ultimate-hint", "It sends O"
    page.goto(f"/review?variant=ultimate&you=X&moves={SLIDE}&step=21")
    yield "ultimate-costly", "gives a free move"


def visit_the_other_games(page):
    start(page, mode="two_player", variant="vanishing")
    play(page, 0, 4, 1, 2, 6, 3)
    yield "vanishing", "your oldest vanishes"
    start(page, mode="two_player", variant="ultimate")
    yield "ultimate-start", "small boards in a row"
    play(page, 40, 30, 10, 31, 13, 32, 16)
    yield "ultimate", "any yellow board"
    page.goto("/analysis?variant=ultimate&moves=40,30,10,31,13,32,16")
    yield "ultimate-analysis", "Moves that look best"


def visit_a_record(page):
    page.goto("/analysis?variant=gomoku&moves=h8,h9,i8,i9,j8")
    yield "gomoku-few-hold", "Every blank square loses"
    page.get_by_text("Open a game from elsewhere").click()
    page.fill("#text", "7,7 8,8")
    press(page, "Open")
    yield "record-refused", "from 0 or from 1"
    saved = b"Piskvorky 20x20, 7:7, 0\n10,10,0\n20,20,0\n"
    page.set_input_files("#file", {"name": "a.psq", "mimeType": "text/plain", "buffer": saved})
    press(page, "Open")
    yield "record-assumed", "The record names no rule"
    page.click("#go-on")
    yield "record-20x20", "Move 1 of 2"


def visit_every_state(page, relay):
    """Yields a name for each state, and a text that shows it was reached."""
    yield "front-door", "Your turn"
    press(page, "New", "link")
    yield "new", "Pick a board"
    press(page, "Games", "link")
    yield "no-games", "will wait for you"
    start(page)
    yield "empty", "Your turn"
    play(page, 0)
    page.goto("/hint")
    yield "hint", "You can hold a draw."
    relay.fault = "down"
    play(page, 8)
    yield "outage", "cannot be reached"
    page.goto("/analysis")
    yield "analysis-outage", "Please try again"
    relay.fault = None
    start(page, difficulty="easy")
    yield "put-aside", "We kept your other game"
    play(page, 4)
    page.goto("/games")
    yield "games", "Put aside"
    lose(page)
    yield "loss", "On move"
    press(page, "See why", "link")
    yield "review-mistake", "Move 2 of"
    press(page, "Next", "link")
    yield "review", "Move 3 of"
    press(page, "Previous", "link")
    press(page, "Show how", "link")
    yield "review-line", "What follows: 1 of"
    start(page, mode="two_player")
    play(page, 0, 4, 8, 1, 7, 6, 2, 5, 3)
    yield "draw", "It's a draw"
    press(page, "Clear score")
    page.evaluate("scrollTo(0, 0)")
    yield "cleared", "Bring the score back"
    start(page, mode="two_player", variant="misere")
    yield "misere", "whoever makes three in a row loses"
    play(page, 4, 3, 0, 1, 8)
    yield "misere-loss", "That loses."
    start(page, mode="two_player", variant="4x4")
    play(page, 1, 4, 2, 8, 6, 12, 7)
    relay.fault = "down"
    press(page, "Hint")
    yield "4x4-no-hint", "No hint just now"
    relay.fault = None
    set_cookie(page, serializer(SECRET).dumps(before_the_end("easy", [0, 3, 1, 4])))
    play(page, 2)
    yield "win", "Next level"
    set_cookie(
        page, serializer(SECRET).dumps(before_the_end("unbeatable", [0, 4, 8, 1, 7, 6, 2, 5]))
    )
    play(page, 3)
    yield "perfect-draw", "A perfect draw!"
    page.goto("/analysis?moves=0,1")
    yield "analysis", "X can win in 3 moves"
    page.goto("/tree?step=6")
    yield "tree", "Cut-off!"
    page.goto("/tree?moves=&step=77")
    yield "tree-from-the-start", "18,297 calls"
    page.goto("/analysis?moves=0,3,1,4,2")
    yield "analysis-over", "X wins"
    page.goto("/analysis?variant=5x5&moves=12,0,11")
    yield "analysis-5x5", "O to move"
    page.goto("/analysis?moves=4,4")
    yield "bad-address", "legal squares"
    page.goto("/nowhere")
    yield "not-found", "There is no such page"
    start(page, mode="two_player", variant="gomoku")
    play(page, 112, 113, 96, 97, 128, 81, 144)
    yield "gomoku", "O's turn"
    if page.viewport_size["width"] < 1000:
        page.tap("#cell-80")
        yield "gomoku-aim", "Place f6"
    play(page, 80, 160)
    yield "gomoku-over", "On move"
    press(page, "See why", "link")
    yield "gomoku-review", "Block their open three"
    page.goto("/analysis?variant=gomoku&moves=112,113,96,97,128")
    yield "gomoku-analysis", "O to move"
    page.goto("/analysis?variant=gomoku&moves=112,113,96")
    yield "gomoku-candidates", "O to move"  # a busy machine may not get as far as guesses
    page.goto(f"/review?variant=gomoku&you=O&moves={GOMOKU_LOSS}")
    yield "gomoku-chart", "These are estimates"
    page.goto(f"{page.locator('#line').get_attribute('href')}99")
    yield "gomoku-line", "X finishes the line and wins"
    yield from visit_a_record(page)
    yield from visit_the_other_games(page)
    yield from visit_a_room(page)
    yield from visit_the_course(page)
    yield from visit_the_puzzles(page)
    page.goto("/offline")
    page.wait_for_selector("html.scripted")
    play(page, 0)
    yield "offline", "You are offline"
    set_cookie(page, serializer(SECRET).dumps(EARLIER_TOTALS))
    yield "earlier-totals", "Earlier games"
    page.route("**/move/*", lambda route: route.abort())
    play(page, 0)
    expect(page.locator("#connection")).to_be_visible()
    yield "connection-lost", "Your turn"
    set_cookie(page, "junk")
    yield "damaged-cookie", "could not be read"
