"""The `beast` command. Each command imports what it needs when it runs, so that `--help` stays quick."""


def main() -> None:
    from beast_ledger.cli.app import run

    run()
