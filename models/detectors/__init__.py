"""Detectors: pure folds over the turns of one session. Standard library only, so that hooks can run them.

A module here that defines `DETECTOR`, a subclass of `base.Detector`, is run over all history.
"""
