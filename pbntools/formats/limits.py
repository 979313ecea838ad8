"""Limits on what is read, far above real use, so that a hostile or broken file fails quickly."""

from dataclasses import dataclass

from pbntools.core.arguments import MOST_COUNTED
from pbntools.core.errors import UsageError
from pbntools.options.spelling import option

MEGABYTE = 1_000_000


@dataclass(frozen=True)
class Limits:
    max_record_mb: float = 1
    max_depth: int = 4
    max_expansion: float = 1000

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if not isinstance(value, int | float) or not 0 < value < MOST_COUNTED:
                raise UsageError(
                    f"{option(name)} must be a number above 0 and below {MOST_COUNTED:,}, "
                    f"not {value!r}."
                )

    @property
    def record_bytes(self) -> int:
        return int(self.max_record_mb * MEGABYTE)

    def expanded_bytes(self, packed_bytes: int) -> int:
        """Return the most that this many bytes of an archive may unpack to."""
        return max(100 * MEGABYTE, int(self.max_expansion * packed_bytes))

    def record_too_large(self) -> str:
        return (
            f"More than {self.max_record_mb:g} MB of text for one record was left out. "
            f"If it is sound, raise {option('max_record_mb')}."
        )
