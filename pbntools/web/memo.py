"""The results that were used last, for any thread to use again."""

import threading
from collections import OrderedDict
from collections.abc import Callable
from typing import Any, TypeVar, cast

Result = TypeVar("Result")


class Memo:
    def __init__(self, most: int) -> None:
        self._most, self._results, self._lock = (
            most,
            OrderedDict[object, object](),
            threading.Lock(),
        )

    def recalled(self, question: object) -> Any:
        """Return what is remembered of a question, or None."""
        with self._lock:
            if question in self._results:
                self._results.move_to_end(question)
            return self._results.get(question)

    def remembered(self, question: object, answer: Callable[[], Result]) -> Result:
        if (known := self.recalled(question)) is not None:
            return cast(Result, known)
        result = answer()
        with self._lock:
            self._results[question] = result
            if len(self._results) > self._most:
                self._results.popitem(last=False)
        return result
