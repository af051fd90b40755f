"""The server's life, from start to stop. This module imports little, so the browser loads the page meanwhile."""

import gc
import logging
import os
import sys
import threading
import webbrowser
from typing import TYPE_CHECKING

from neuro.paths import OPEN_RUN_VARIABLE, TASK_VARIABLE, home
from neuro.server.addresses import Address
from neuro.server.owner import load_owner_token

if TYPE_CHECKING:
    from neuro.server.endpoints import Endpoints
    from neuro.server.services import Services

_SWITCH_SECONDS = 0.0005
_YOUNG_OBJECTS = 5000


class Server:
    """Everything that outlives a page. Making one does nothing: the app's lifespan starts and stops it."""

    address: Address
    owner_token: str
    services: "Services"
    """It is there once the engine is `imported`."""
    endpoints: "Endpoints"

    def __init__(self) -> None:
        self.imported = threading.Event()
        """Nothing else may import the engine before this is set, because two threads can trip over each other."""
        self.compiling = threading.Event()
        self.ready = threading.Event()
        self._has_services = False

    def start(self, address: Address, *, opens_browser: bool) -> None:
        """Start the engine in the background, and print the server's addresses."""
        self.address = address
        self.owner_token = load_owner_token()
        threading.Thread(target=self._start_engine, name="neuro-start-up", daemon=True).start()
        self._announce(opens_browser)

    def stop(self) -> None:
        """Stop and save whatever is running."""
        if self._has_services:
            self.services.close()

    def _announce(self, opens_browser: bool) -> None:
        page = "inspect" if os.environ.get(OPEN_RUN_VARIABLE) else ""
        link = f"{self.address.local_url()}{page}?token={self.owner_token}"
        print("\nNeuro is running. The owner link shows everyone's runs, so keep it to yourself:")
        print(f"\n  {link}\n", flush=True)
        if urls := self.address.class_urls():
            print("Hand this address to the class:\n\n  " + "\n  or ".join(urls) + "\n", flush=True)
        if opens_browser:
            threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()

    def _start_engine(self) -> None:
        # The engine needs the GIL briefly between slices, and by default would wait 5 ms for it each time.
        sys.setswitchinterval(_SWITCH_SECONDS)
        # Collecting while importing finds nothing, and takes a fifth of the time.
        gc.disable()
        try:
            self._start_services()
            self._warm_up()
        except Exception:
            logging.getLogger(__name__).exception("The engine did not start")
        # Full collections would otherwise walk every imported module, and stall the page for a tenth of a second.
        gc.freeze()
        gc.set_threshold(_YOUNG_OBJECTS)
        gc.enable()
        self.imported.set()
        self.ready.set()

    def _start_services(self) -> None:
        from neuro.server.endpoints import Endpoints
        from neuro.server.services import Services

        self.services = Services(home(), os.environ.get(TASK_VARIABLE))
        self.endpoints = Endpoints(self.services)
        self._has_services = True

    def _warm_up(self) -> None:
        from neuro.algorithms.catalogue import ALGORITHMS
        from neuro.runs.warm_up import compile_in_other_processes, is_compiled, warm_up
        from neuro.server.world_compiler import StillCompilingError

        needs = (True, False) if self.services.offered else (True,)
        if not all(is_compiled(algorithm, on_table=on_table) for on_table in needs for algorithm in ALGORITHMS):
            self.compiling.set()
        self.imported.set()
        for on_table in needs:
            compile_in_other_processes(on_table=on_table)
            for algorithm in ALGORITHMS:
                warm_up(algorithm, on_table=on_table)
        self.services.world_compiler.start()
        try:
            self.services.world_compiler.load(self.services.first_recipe)
        except StillCompilingError as error:
            self.compiling.set()
            error.wait(None)
            self.services.world_compiler.load(self.services.first_recipe)
