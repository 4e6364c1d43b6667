- id: beast-receipt
  name: Beast Ledger receipt
  description: Stops a push while a finding stands against the agent's work on the branch.
  entry: >-
    sh -c 'beast receipt --pre-push "$@"; case $? in 0) ;; 3) exit 1 ;;
    *) echo "Warning: Beast Ledger could not check this push, so it goes through." ;; esac' -
  language: system
  stages: [pre-push]
  always_run: true
  pass_filenames: false
  verbose: true
