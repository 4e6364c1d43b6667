"""`beast judge`, `review` and `calibration`."""
