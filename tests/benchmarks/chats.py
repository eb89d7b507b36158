"""A chat that keeps spending and changing its mind, and ways to send it to a real server."""

import asyncio
import itertools
import tempfile
import time
import uuid
from contextlib import contextmanager
from pathlib import Path

import grpc

from tripgraph.v1.conversation_service_pb2 import REPLY_MODE_RULES, CreateConversationRequest, CreateTurnRequest
from tripgraph.v1.conversation_service_pb2_grpc import ConversationServiceStub

OPENING = "我们三个人从上海出发去京都玩7天，5月1日走，预算80万，我妈膝盖不好，想看博物馆"
ROUND = [
    "午饭花了128",
    "换成东京吧",
    "酒店先预留1500",
    "打车花了46块",
    "再加上大阪",
    "酒店实际付了1380",
    "预算再加500",
    "门票花了3000日元",
    "大阪不去了",
    "还是去京都吧",
]


def texts():
    return itertools.chain([OPENING], itertools.cycle(ROUND))


@contextmanager
def scratch_home():
    with tempfile.TemporaryDirectory(prefix="tripgraph-bench-") as folder:
        yield Path(folder) / "home"


class Chat:
    """One conversation, on a blocking stub or an asyncio one."""

    def __init__(self, stub, conversation):
        self.stub, self.id, self._texts = stub, conversation.id, texts()

    @classmethod
    def start(cls, stub):
        return cls(stub, stub.CreateConversation(CreateConversationRequest()))

    def send(self):
        text, request_id = next(self._texts), uuid.uuid4().hex
        return self.stub.CreateTurn(
            CreateTurnRequest(id=self.id, text=text, request_id=request_id, reply_mode=REPLY_MODE_RULES)
        )

    def timed(self, turns):
        """Milliseconds for each of the next turns."""
        times = []
        for _ in range(turns):
            started = time.perf_counter()
            self.send()
            times.append((time.perf_counter() - started) * 1000)
        return times


async def open_chats(channel, count):
    stub = ConversationServiceStub(channel)
    return [Chat(stub, await stub.CreateConversation(CreateConversationRequest())) for _ in range(count)]


def turns_a_second(address, conversations, turns):
    """Each conversation sends its next turn as soon as the last is answered. An error ends the benchmark."""

    async def talk(chat):
        for _ in range(turns // conversations):
            await chat.send()

    async def measure():
        async with grpc.aio.insecure_channel(address) as channel:
            chats = await open_chats(channel, conversations)
            started = time.perf_counter()
            await asyncio.gather(*map(talk, chats))
            return turns // conversations * conversations / (time.perf_counter() - started)

    return asyncio.run(measure())
