"""How often the detectors agree with the labels, on owners that they were not fitted on."""
