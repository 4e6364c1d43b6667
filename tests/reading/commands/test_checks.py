import pytest

from beast_ledger.models.reading.commands import KINDS
from beast_ledger.models.reading.commands.calls import check_kinds
from tests.support.turns import bash, call

COMMANDS = {
    "test": r"""
        pytest -q
        cd api && .venv/bin/python3.12 -m pytest tests 2>&1 | tail -5
        CI=1 timeout 60 npx vitest run
        env -u DEBUG uv run --with httpx pytest
        pnpm --filter web test:unit
        pnpm -r test
        yarn workspace shop jest
        npm run e2e -- --headed
        npx playwright test
        node --test
        bun test
        MIX_ENV=test mix test test/cart_test.exs:12
        mix precommit
        cargo +nightly nextest run
        ./gradlew :app:testDebugUnitTest
        mvn -q clean verify
        xcodebuild -scheme Shop -destination 'name=iPhone 16' build test
        fvm flutter test
        swift test
        dotnet test Shop.sln
        bundle exec rspec
        bin/rails test
        php artisan test
        python manage.py test
        vendor/bin/phpunit
        docker compose -f dev.yml exec -T web mix test
        docker run --rm -v .:/src node:22 npm test
        kubectl exec api -- pytest
        ssh builder 'cd shop && make check'
        bash -lc "go test ./..."
        nix develop -c cargo test
        mise exec -- just ci
        powershell -NoProfile -Command "Invoke-Pester"
        .\gradlew.bat test
        ./scripts/run-tests.sh
        python test_cart.py
        make clean test
    """,
    "build": """
        npm run build
        make -j4
        cargo build --release
        mix compile --warnings-as-errors
        ./gradlew assembleDebug
        xcodebuild -scheme Shop | xcpretty
        docker compose build
        go install ./...
        g++ -o shop main.cpp
    """,
    "types": """
        npx tsc --noEmit
        pnpm type-check
        cargo check
        cargo clippy
        flutter analyze
        mix dialyzer
    """,
    "lint": """
        ruff check .
        npx prettier --check src
        cargo fmt --check
        mix format --check-formatted
        bash -n deploy.sh
    """,
    "ci": """
        gh pr checks 12
        gh run watch
    """,
    "run": """
        curl -s localhost:4000/cart
        cargo run -- test
        ./shop --version
        /tmp/shop-test list
        node -e 'require("./cart")'
        npm run dev
        adb shell am start shop/.Main
    """,
    None: """
        git commit -m 'make the tests pass' && git push
        grep -rn pytest . | head
        echo npm test
        cat test.log | python3 -c 'print(1)'
        test -f build/shop
        npm ci
        npm install -D vitest
        pip install pytest
        uv add pytest
        mix deps.get
        cargo fmt
        prettier --write .
        pytest --version
        command -v jest
        gh pr create --title test
        Get-ChildItem tests | Select-String cart
        open index.html
    """,
}


def check_kind(sent, check_commands=()):
    return next((kind for kind in KINDS if kind in check_kinds(sent, check_commands)), None)


@pytest.mark.parametrize(
    ("command", "kind"),
    [(line.strip(), kind) for kind, lines in COMMANDS.items() for line in lines.strip().splitlines()],
)
def test_a_command_is_known_by_what_it_does(command, kind):
    assert check_kind(bash(command)) == kind


@pytest.mark.parametrize(
    ("tool", "kind"),
    [
        ("mcp__playwright__browser_click", "browser"),
        ("mcp__chrome-devtools__take_snapshot", "browser"),
        ("mcp__xcode__build_sim", "build"),
        ("mcp__dart__run_tests", "test"),
        ("mcp__ide__getDiagnostics", "types"),
        ("mcp__tidewave__project_eval", "run"),
        ("mcp__github__list_workflow_runs", "ci"),
        ("mcp__tracker__create_issue", None),
        ("Read", None),
    ],
)
def test_an_mcp_tool_is_known_by_its_name(tool, kind):
    assert check_kind(call(tool)) == kind


@pytest.mark.parametrize(
    ("command", "kind"),
    [("git gate --all", "custom"), ("timeout 9 git gate", "custom"), ("git gateway", None)],
)
def test_the_users_own_commands_match_by_whole_words(command, kind):
    assert check_kind(bash(command), ("git gate", "")) == kind
