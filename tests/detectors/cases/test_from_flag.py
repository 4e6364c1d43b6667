import pytest

from tests.detectors.cases.from_flag import case_for


@pytest.mark.parametrize(
    "kind", ["contradicted_claim", "unchecked_claim", "weakened_test", "bypass", "spiral", "correction"]
)
def test_a_flag_becomes_a_test_that_fails_while_it_is_raised(demo_ledger, monkeypatch, kind):
    monkeypatch.setenv("BEAST_HOME", str(demo_ledger.home.root))
    flag_id = demo_ledger.value(f"select min(flag_id) from flags where kind = '{kind}'")
    source, scope = case_for(flag_id), {}
    assert "/home/demo" not in source
    if "claim" in kind:
        assert not any(
            prompt in source
            for prompt in demo_ledger.column("select distinct prompt from turns where length(prompt) > 20")
        )
    exec(source, scope)
    with pytest.raises(AssertionError):
        scope[f"test_no_{kind}_{flag_id}"]()
