"""The `beast` command. Each command imports what it needs when it runs, so that `--help` stays quick."""

import os
import sys


def main() -> None:
    if sys.argv[1:] == ["statusline"]:  # The client runs it constantly, and Click is slow to import.
        print_status_line()
        return
    try:
        from beast_ledger.pipelines.core.startup import tune_process

        tune_process()
        if len(sys.argv) == 3 and sys.argv[1] == "--plugin":  # Only the plugin's script passes it.
            from beast_ledger.integration import plugin

            sys.exit(plugin.main(sys.argv[2]))
        from beast_ledger.cli.app import run

        run()
    except KeyboardInterrupt:  # Before Click is there to say so.
        sys.exit("\nAborted!")


def print_status_line() -> None:
    from beast_ledger.hooks import files, statusline

    statusline.print_status_line(os.path.expanduser(os.environ.get("BEAST_HOME") or files.DEFAULT_HOME))
