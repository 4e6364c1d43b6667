load_from:
  - python_module:
      module_name: beast_ledger.pipelines.definitions
      location_name: beast_ledger
