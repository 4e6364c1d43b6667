# For `dagster dev` with no DAGSTER_HOME, which makes a temporary instance. A home has settings of its own.
telemetry:
  enabled: false
nux:
  enabled: false
