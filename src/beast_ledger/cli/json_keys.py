"""The keys of each command's `--json` that are public. They end its `--help`, and so reach the reference."""

_SHARE = "A share has `count`, `total`, `sessions`, `rate`, `rate_low` and `rate_high`."
_TARGET = """With no target, an array of `target`, `kind`, `rules`, `checkable`. With one: `target`,
    `source`, `kind`, `section`, and `rules` (`id`, `line`, `text`, `checks`, `source`)."""
_REPORT = f"""`page`, `home`, `is_synthetic`, `today`, `projects`, `period`, `recent`, `overall`,
    `breakdowns`, `findings`, `coverage`, `handbacks`, `dismissed_flags`, `judge_offer`. `recent` and
    `overall` hold shares: `index`, and `leaks` by dimension. {_SHARE} A finding has `kind`, `share`,
    `flag_kinds`, and its examples' `turn_ids` and `flag_ids`. `handbacks` has `highest_project`, `overall`
    and `projects` by path; the last two hold `states` and the shares `unverified`,
    `corrected_after_unverified` and `corrected_after_checked`. `judge_offer` is null while the judge is on,
    and else has `uncertain_turns` and `usd`."""
_STATUS = """Counts, with `refreshed_at`, `files_waiting`, `are_scores_stale`, `disk_bytes`,
    `is_trial_running`, and lists of `advice` and `problems`."""

JSON_KEYS = {
    "receipt": """`verdict` (`clean`, `findings` or `no_record`), `branch`, `project`, `session_ids`,
        `is_compared_with_git`, `files_changed`, `unknown`, `repaired_count`, `dismissed_count`, and these
        lists. `requests`: `session_id`, `turn_id`, `text`. `checks`: `kind` (`tests`, `build`, `types`,
        `lint`), `command`, `result` (`passed`, `failed`, `empty`, `blocked`, `unclear`), `passed`,
        `failed`, `skipped`, `is_partial`, `changed_after`, `run_by` (`agent`, `user`), `tool_call_id`.
        `claims`: `quote`, `evidence`, `is_supported`, `turn_id`. `findings` and `notes`: `flag_id`, `kind`,
        `evidence`, `path`, `session_id`, `turn_id`, `tool_call_id`, `is_exact`, `open_command`.""",
    "report": _REPORT,
    "demo": "As `beast report`.",
    "flags": """An array of rows of `flags`. For `dismiss`, `confirm` and `reopen`: `verdict`, the
        `flag_ids` that changed, and `cure`, which is null or has `line` and `config`.""",
    "refresh": "As `beast status`.",
    "status": _STATUS,
    "sql": "An array with an object for each row.",
    "import": """An array of files: `path`, `kind`, `taken`, `already_there`, `skipped`, `parts_left_out`,
        `note`, `problem`. It exits 1 if a file could not be read.""",
    "search": """An array of hits: `session_id`, `turn_id`, `kind`, `title`, `project`, `agent`,
        `occurred_at`, `snippet`.""",
    "sessions": """An array: `session_id`, `title`, `project`, `branch`, `agent`, `model`, `started_at`,
        `ended_at`, `tokens` (cached ones too), `flag_count`, `resume_command`.""",
    "compare": """`by`, `sides`, `warnings`, and `measures`, each with `first`, `second`, `difference` and a
        `verdict`: `first_higher`, `second_higher` or `cant_tell`.""",
    "doctor": "An array of `name`, `state` (`ok`, `note` or `broken`), `found`, `fix`.",
    "guard": """A guard has `id`, `rule`, `action`, `project`, `enabled` and `checks`. `list` gives an
        array, and adds `fired`, `last_fired_at`, `next` and `said_again`. `add` and `test` add `backtest`:
        `sessions`, `turns`, `fired`, `asked` and `examples`.""",
    "why": "`kind`, `said_at`, `session_id`, `text`, `evidence`; or null.",
    "switch": "Each name, with true or false.",
    "digest": """`file`, `text` and the front matter, which has beast-mode's keys and `is_partial`.
        `leak_rate` is the share of scores that are leaks, `turns_audited` counts turns with a score, and
        `promoter_*` count that day's events.""",
    "blocklist": """`list`, `show` and each move give phrases, with the fields of blocklist.yaml. `stats`:
        `days`, `phrases`, `events`, `most_triggered`. `run`: `quotes`, `method`, `model_problem`,
        `rejected`, `is_dry_run`, `events`. `log`: an array of `ts`, `id`, `details`, `actor` (`promoter`,
        `user`, `agent`, `manager`, `pre-turn-hook`) and `event` (`candidate_added`, `hits_updated`,
        `triggered`, `auto_promoted`, `manual_promoted`, `auto_retired`, `manual_retired`, `revived`,
        `seed_initialized`).""",
    "evolve": """`outcome` (`inputs_only`, `noop`, `amendment` or `llm_failed`), `message`, `inputs`,
        `file`, `model`, `proposals`, `dropped`.""",
    "proposals": """`id`, `day`, `model`, `title`, `reason`, `confidence`, `dimension`, `turn_ids`,
        `before`, `after`, `status`, `misfit`. `show` adds `diff`.""",
    "replay": """`session_id`, `project`, `turn_count`, `call_count`, `tokens` and `points`. A point has a
        `kind`; a `call` has `tool_call_id`, `tool`, `mode`, `outcome`, `input`, `result` and, where known,
        `health` and `forensic_health`.""",
    "forensics": """`page`, `sessions`, `tool_calls`, `tokens`, `modes`, `episodes`, `accuracy` and
        `what_if`. That has `placebo`, `ceiling` and `scenarios`, each with `recovery`, `saving` and `net`.
        An amount has `calls`, `tokens`, `share`, `share_low` and `share_high`.""",
    "watch": "An array of sessions: `session_id`, `cwd`, `state`, `health`, `signals`, `calls`, `nudges`.",
    "rules": f"""{_TARGET} Also `checks_file` or, with --history, `project` and `sessions`. Each rule then
        has `history`, null if it has no check: `since`, `set_aside`, `turns` (the latest 20 of each
        outcome), and `overall`, `before_compaction` and `after_compaction` (`applied`, `kept`, `broken`,
        `rate`, `rate_low`, `rate_high`).""",
    "audit": f"""{_TARGET} Also `scenarios_file` and `scenarios`. After a run: `audit_id`, `report`,
        `probes`, `rates`, `control_rates`, `effect`, `cost_usd`, `stopped`.""",
    "changes": """`compared` (`time`, `split`, `model` or `version`), `first_day`, `last_day`, `projects`,
        `split`, `is_synthetic`, `groups`, `groups_left_out`, and two lists. `changes`: `metric`,
        `sentence`, `direction` (`up` or `down`), `is_worse`, `day`, `earliest_day`, `latest_day`, `groups`,
        `project`, `before` and `after` (`value`, `count`, `total`, `sessions`), `difference` and `ratio`
        (`value`, `low`, `high`), `p_value`, `is_confirmed`, `coincides_with` (`kind`, `day`, `name`).
        `metrics`: `metric`, `groups`, `status` (`changed`, `no_change` or `not_enough_data`, which with
        `is_tested` is "can't tell"), `level`, `smallest_rise`, `smallest_fall`, `is_mix_shift`,
        `baselines`, and with --by or --split `effect`. What does not apply is null.""",
    "trial": """`start` gives `id`, `feedback`, `amendment`, `guard`, `probability`, `outcomes`,
        `sessions_planned`, `days_planned`, `is_running`. `status` and `stop` add `verdict`, `decided_by`,
        `command`, `effects` (`treated`, `control`, `difference`, `low`, `high`), `sessions` (`treated`,
        `control`, and those left out as `fork`, `earlier`, `no_transcript`), `delivered`, `is_balanced`,
        `problems`, `first_day`, `last_day`, `sessions_more`, `days_more`. With no trial, null.""",
    "judge": """`run`: `judged`, `failed`, `waiting`, `not_sampled`, `decided`, `undecided`, `usd`,
        `stopped_by`, `problem`; with --dry-run, `request`, `turns`, `estimate_usd`, and the same under
        `uncertain`. `status`: `is_enabled`, `spent_usd`, `judged_turns`, `unjudged_turns`, `decided_turns`,
        `undecided_turns`, `problem`.""",
    "calibration": """`calibration` and `accuracy`, which are rows of `calibration` and `judge_accuracy`;
        `misses`; `second_opinions`.""",
    "export": "`folder`, `person`, `rows`, `bytes`, `has_text`.",
    "forget": "`sessions`, `turns`, `is_erased`.",
    "restore": "`was_sound`, `was_archive_whole`, `backup`, `set_aside`.",
    "check": "An array of `table`, `check`, `description`, `has_passed`, `problems`, `remedy`.",
}
