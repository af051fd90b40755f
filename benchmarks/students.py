"""A visitor without a browser: a real Streamlit connection, and the polling that the live view does."""

import asyncio
import json
import random
import secrets
import time
from dataclasses import dataclass, field
from itertools import cycle
from urllib.parse import urlencode, urlsplit

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

CHANGE_EVERY_SECONDS = 20
_CHARTS = ("score", "activations", "size", "search")
# These three are those of assets/live/arena.js.
_STAYS_SECONDS = (4, 5, 7, 10, 14)
_SHORTEST_STAY_SECONDS = 2.5
_AFTER_END_SECONDS = 1.2


@dataclass
class Tally:
    """What one visitor got while it was measured."""

    seconds: float = 0
    engine_seconds: float = 0
    latencies: list[float] = field(default_factory=list)
    pictures: int = 0
    picture_waits: list[float] = field(default_factory=list)
    replays: list[float] = field(default_factory=list)
    reruns: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)


class Arena:
    """The page's arena, as far as the server can tell: it fetches each new lineup's clip, and holds it for a while."""

    def __init__(self) -> None:
        self.lineup, self._run, self._turn, self._leaves_at = "", "", 0, 0.0

    @property
    def held(self) -> str:
        return self.lineup if time.monotonic() < self._leaves_at else ""

    def show(self, lineup: str, run: str, clip: dict) -> None:
        self._turn = min(self._turn + 1, len(_STAYS_SECONDS) - 1) if run == self._run else 0
        self.lineup, self._run = lineup, run
        until_end = clip["agents"][0]["length"] / clip["steps_per_second"] + _AFTER_END_SECONDS
        self._leaves_at = time.monotonic() + min(_STAYS_SECONDS[self._turn], max(until_end, _SHORTEST_STAY_SECONDS))


class Student:
    def __init__(self, address: str, link: dict[str, str], *, runs_experiment: bool = False) -> None:
        self.server, self.link, self.runs_experiment = urlsplit(address), link, runs_experiment
        self.tally, self.is_ready = Tally(), asyncio.Event()
        self._random = random.Random(urlencode(link))
        self._cookie, self._token, self._widgets = f"neuro_owner=b{secrets.token_hex(16)}", "", {}
        self._query = urlencode(link)

    async def attend(self) -> None:
        """Until it is cancelled."""
        address = f"ws://{self.server.netloc}/_stcore/stream"
        options = {"additional_headers": {"Cookie": self._cookie}, "max_size": None, "open_timeout": 120, "proxy": None}
        try:
            async with connect(address, subprotocols=["streamlit"], ping_interval=None, **options) as socket:
                if self.runs_experiment:
                    await self._rerun(socket, "compare")
                    await self._rerun(socket, "compare", Start={"trigger_value": True}, Repeats={"double_value": 100})
                await self._rerun(socket)
                async with asyncio.TaskGroup() as tasks:
                    tasks.create_task(self._watch())
                    tasks.create_task(self._fiddle(socket))
        except Exception as error:
            self.tally.errors.append(repr(error))
            self.is_ready.set()

    async def _rerun(self, socket: ClientConnection, page: str = "", **changes: dict) -> None:
        message, started = BackMsg(), time.perf_counter()
        message.rerun_script.page_name, message.rerun_script.query_string = page, "" if page else self._query
        for label, value in changes.items():
            message.rerun_script.widget_states.widgets.add(id=self._widgets[label], **value)
        await socket.send(message.SerializeToString())
        while True:
            answer = ForwardMsg.FromString(await socket.recv())
            if answer.HasField("script_finished") and answer.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                break
            if answer.HasField("page_info_changed"):
                self._query = answer.page_info_changed.query_string
            if kind := answer.delta.new_element.WhichOneof("type"):
                self._notice(kind, getattr(answer.delta.new_element, kind))
        self.tally.reruns.append(time.perf_counter() - started)

    def _notice(self, kind: str, element: object) -> None:
        if kind in ("exception", "toast"):
            self.tally.errors.append(str(element))
        elif kind == "bidi_component":
            self._token = json.loads(element.json).get("token", self._token)
        elif kind in ("button", "number_input"):
            self._widgets[element.label] = element.id

    async def _fiddle(self, socket: ClientConnection) -> None:
        while True:
            await asyncio.sleep(self._random.uniform(0.2, 1.8) * CHANGE_EVERY_SECONDS)
            await self._rerun(socket, Seed={"double_value": self._random.randrange(1000)})

    async def _watch(self) -> None:
        """At unlimited speed, and it presses Play again whenever its run has stopped."""
        reader, writer = await asyncio.open_connection(self.server.hostname, self.server.port)

        async def ask(method: str, path: str) -> dict:
            writer.write(
                f"{method} /neuro/live/{self._token}/{path} HTTP/1.1\r\nHost: {self.server.netloc}\r\n\r\n".encode()
            )
            head = (await reader.readuntil(b"\r\n\r\n")).lower()
            if head[9:10] != b"2":
                raise RuntimeError(head[:40])
            length = int(head.partition(b"content-length:")[2].partition(b"\r")[0] or 0)
            return json.loads(await reader.readexactly(length) or "{}")

        versions, charts, last, behind_since = {}, cycle(_CHARTS), {}, None
        chart, arena = next(charts), Arena()
        try:
            while True:
                started, tally = time.perf_counter(), self.tally
                view = {"chart": chart, "have": " ".join(versions.values()), "lineup": arena.held}
                frame = await ask("GET", "frame?" + urlencode(view))
                tally.latencies.append(time.perf_counter() - started)
                if (part := frame["parts"].get("arena")) and (lineup := part["content"]["lineup"]) != arena.lineup:
                    asked = time.perf_counter()
                    arena.show(lineup, frame["run"], await ask("GET", f"replay?lineup={lineup}&start=0"))
                    tally.replays.append(time.perf_counter() - asked)
                versions |= {name: part["version"] for name, part in frame["parts"].items()}
                tally.pictures += bool(frame["parts"])
                if frame["behind"]:
                    behind_since = behind_since or started
                else:
                    tally.picture_waits.append(time.perf_counter() - (behind_since or started))
                    chart, behind_since = next(charts), None
                if frame["run"] == last.get("run"):
                    tally.engine_seconds += frame["evolve_seconds"] - last["evolve_seconds"]
                if frame["status"] == "failed":
                    raise RuntimeError(frame["texts"]["message"])
                if not frame["can_go_on"]:
                    await ask("POST", "reset")
                if frame["status"] != "playing":
                    await ask("POST", "pace")
                    await ask("POST", "play")
                self.is_ready.set()
                last = frame
                await asyncio.sleep(max(started + frame["period"] / 1000 - time.perf_counter(), 0))
                tally.seconds += time.perf_counter() - started
        finally:
            writer.close()
