"""The failures that a user can mend. Each message names the file, the cause and the fix."""


class G4annotError(Exception):
    """Base of every error that g4annot raises on purpose."""


class UsageError(G4annotError, ValueError):
    """A setting is out of range, or settings contradict each other."""


class InputError(G4annotError):
    """An input file cannot be used."""

    def __init__(self, source: object, problem: str) -> None:
        super().__init__(source, problem)

    def __str__(self) -> str:
        return "{}: {}".format(*self.args)


class OutputError(G4annotError):
    """An output file cannot be written."""


def missing_extra(job: str, package: str, extra: str) -> G4annotError:
    return G4annotError(
        f"{job} needs {package}. In g4annot's folder, run: pip install '.[{extra}]'"
    )
