"""A trip in Chromium with an empty cache: from the address to a painted chat and graph."""

from statistics import median

import grpc

from tests.benchmarks.chats import Chat, scratch_home
from tests.benchmarks.report import Result
from tests.support.deployment import Server
from tests.web.browsing import DESKTOP, chromium
from tripgraph.v1.conversation_service_pb2_grpc import ConversationServiceStub

TARGET_MS = 1000
# The browser's own clock, which starts with the navigation. A timer set within a frame runs once that is painted.
TIME_THE_PAINT = """window.painted = new Promise(function check(done) {
  const drawn = document.querySelector(".turn") && document.querySelector(".node");
  requestAnimationFrame(() => (drawn ? setTimeout(() => done(performance.now())) : check(done)));
});"""


def opening_ms(browser, server, chat):
    with browser.new_context(**DESKTOP) as profile:
        page = profile.new_page()
        page.add_init_script(TIME_THE_PAINT)
        page.goto(f"{server.url}/#/trips/{chat.id}")
        return page.evaluate("painted")


def run():
    with scratch_home() as home, Server(home) as server, grpc.insecure_channel(server.address) as channel:
        short, long = (Chat.start(ConversationServiceStub(channel)) for _ in range(2))
        short.timed(10)
        long.timed(1000)
        with chromium() as browser:
            times = [[opening_ms(browser, server, chat) for chat in (short, long)] for _ in range(7)]
    few, many = map(median, zip(*times, strict=True))
    yield Result("opening a trip of 1,000 turns, median", many, "ms", "under 1 s", many < TARGET_MS, "10 turns", few)
