"""Runs the benchmarks that docs/figures.md names, and puts what each prints in its block."""

import argparse
import re
import subprocess
import sys

from benchmarks.accuracy.pages import ROOT

PAGE = ROOT / "docs" / "figures.md"
BLOCK = re.compile(r"(?s)<!-- benchmark: ([^\n]+) -->\n(.*?)<!-- end -->")


def put(command: str, output: str) -> None:
    block = f"<!-- benchmark: {command} -->\n\n```text\n{output.strip(chr(10))}\n```\n\n<!-- end -->"
    page = PAGE.read_text(encoding="utf-8")
    PAGE.write_text(
        BLOCK.sub(lambda found: block if found[1] == command else found[0], page), encoding="utf-8"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="only these benchmarks. All of them take about an hour")
    names = parser.parse_args().names
    for command, _ in BLOCK.findall(PAGE.read_text(encoding="utf-8")):
        name, *arguments = command.split()
        if not names or name in names or command in names:
            words = [sys.executable, "-m", f"benchmarks.{name}", *arguments]
            put(
                command, subprocess.run(words, cwd=ROOT, stdout=subprocess.PIPE, text=True, check=True).stdout
            )


if __name__ == "__main__":
    main()
