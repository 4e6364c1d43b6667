load_from:
  - python_module:
      module_name: beast_ledger.pipelines.orchestration.definitions
      location_name: beast_ledger
