"""What one call of student code may use."""

from dataclasses import dataclass

MB = 2**20


@dataclass(frozen=True)
class Limits:
    cpu_seconds: float = 30
    memory_mb: int = 500
    output_mb: int = 64  # prints, and apart from them the scratch folder
    result_mb: int = 4
    processes: int = 0

    @property
    def wall_seconds(self) -> float:
        """The backstop for code that only waits; enough for a busy call on half a CPU."""
        return 3 * self.cpu_seconds + 2
