"""Which run each address in a browser's history showed, so that Back and Forward can bring it back."""

from collections.abc import Collection
from itertools import count

from neuro.server.links import RUN_NUMBER, Query

_MAX_ADDRESSES = 200

_Key = frozenset[tuple[str, tuple[str, ...]]]


class VisitedAddresses:
    """The addresses that one browser's Evolve page has had, each with the id of its run.

    An address is a recipe's link. If another run already has that link, a number tells the two apart.
    """

    def __init__(self) -> None:
        self._run_ids: dict[_Key, str] = {}
        """Oldest first."""

    def assign(self, run_id: str, link: Query, shown: Query) -> Query:
        """Return the address for a run with this link. If `shown` already is that link, as after Reset, it stays."""
        address = shown
        if _key(without_number(shown)) != _key(link):
            numbered = (link | {RUN_NUMBER: [str(number)]} if number > 1 else link for number in count(1))
            address = next(free for free in numbered if self._run_ids.get(_key(free), run_id) == run_id)
        self._run_ids.pop(_key(address), None)
        self._run_ids[_key(address)] = run_id
        if len(self._run_ids) > _MAX_ADDRESSES:
            del self._run_ids[next(iter(self._run_ids))]
        return address

    def run_at(self, address: Query) -> str | None:
        """Return the id of the run that last had this address."""
        return self._run_ids.get(_key(address))

    def is_outdated(self, address: Query) -> bool:
        """Return whether the run that had this address has had another one since."""
        keys = [key for key, run_id in self._run_ids.items() if run_id == self.run_at(address)]
        return bool(keys) and keys[-1] != _key(address)

    def forget(self, run_ids: Collection[str]) -> None:
        """Free the addresses of runs that cannot be brought back."""
        self._run_ids = {key: run_id for key, run_id in self._run_ids.items() if run_id not in run_ids}


def without_number(address: Query) -> Query:
    """Return the link in an address."""
    return {name: values for name, values in address.items() if name != RUN_NUMBER}


def _key(address: Query) -> _Key:
    return frozenset((name, tuple(values)) for name, values in address.items())
