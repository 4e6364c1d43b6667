"""Sets `DAGSTER_HOME` in a checkout's `.env`, keeping its other lines. The Makefile runs this."""

import sys
from pathlib import Path

from beast_ledger.pipelines.core.home import Home
from beast_ledger.pipelines.defs.instance import prepare_for_ui


def write_dotenv(path: Path, home: Home) -> None:
    prepare_for_ui(home)
    lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
    others = [line for line in lines if not line.startswith("DAGSTER_HOME=")]
    escaped = home.dagster.as_posix().replace("'", "\\'")
    path.write_text("\n".join([*others, f"DAGSTER_HOME='{escaped}'", ""]), encoding="utf-8")


if __name__ == "__main__":
    write_dotenv(Path(sys.argv[1]), Home.from_environment())
