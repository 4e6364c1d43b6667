"""Ctrl-C, in each form that libraries give it."""

from unittest.mock import patch

import pytest
from dagster import DagsterExecutionInterruptedError

from beast_ledger.pipelines.core.failures import failures
from tests.support.commands import beast


def wrapping(cause):
    error = ImportError("initialization failed")
    error.__cause__ = cause
    return error


@pytest.mark.parametrize(
    "error",
    [DagsterExecutionInterruptedError(), RuntimeError("Query interrupted"), wrapping(KeyboardInterrupt())],
)
def test_ctrl_c_is_no_fault(ledger, error):
    with patch("beast_ledger.pipelines.refresh.Draft.publish", side_effect=error):
        assert beast("refresh", code=1).stderr.strip() == "Aborted!"
    assert failures(ledger.home) == []
