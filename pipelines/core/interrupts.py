"""Tells Ctrl-C from a fault, whatever a library has made of it."""


def is_interrupt(error: BaseException) -> bool:
    """Dagster has a class of its own, DuckDB only a message, and an import wraps it in another error."""
    return str(error) == "Query interrupted" or any(
        type(each).__name__ in ("KeyboardInterrupt", "DagsterExecutionInterruptedError")
        for each in (error, error.__cause__, error.__context__)
    )
