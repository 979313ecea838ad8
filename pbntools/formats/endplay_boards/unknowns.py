"""endplay's board and contract, but able to say "unknown". Importing this needs endplay."""

from typing import Any, NoReturn

from endplay.types import Board, Contract

from pbntools.core.errors import RefusalError


class StatedBoard(Board):  # type: ignore[misc]
    """A board that has only what was stated.

    Unlike endplay's, it takes no dealer or vulnerability from its number, nor a contract from
    its auction: that would have a result, and be wrong if the auction is unfinished.
    """

    dealer = property(lambda board: board._dealer, Board.dealer.fset)
    vul = property(lambda board: board._vul, Board.vul.fset)
    contract = property(lambda board: board._contract, Board.contract.fset)


class UnknownResult:
    """An unknown result, where endplay would put 0, which means "just made".

    Sums with it are unknown too, so that endplay writes it to PBN as `?`.
    """

    def __add__(self, other: object) -> "UnknownResult":
        return self

    def __repr__(self) -> str:
        return "?"

    def __format__(self, spec: str) -> str:
        return "?"

    def _refuse(self, *_: object) -> NoReturn:
        raise RefusalError(
            "This contract's result is unknown. Test isinstance(contract.result, int) first."
        )

    __radd__ = __sub__ = __rsub__ = __add__
    __bool__ = __int__ = __lt__ = __le__ = __gt__ = __ge__ = _refuse


UNKNOWN_RESULT = UnknownResult()


class StatedContract(Contract):  # type: ignore[misc]
    """A contract whose result is unknown until one is set."""

    _has_result = False

    @property
    def result(self) -> Any:
        return super().result if self._has_result else UNKNOWN_RESULT

    @result.setter
    def result(self, tricks: Any) -> None:
        self._has_result = not isinstance(tricks, UnknownResult)
        Contract.result.fset(self, tricks if self._has_result else 0)

    def __copy__(self) -> "StatedContract":
        names = ("level", "denom", "declarer", "penalty", "result")
        return StatedContract(**{name: getattr(self, name) for name in names})
