"""Finds the detectors, and names the version of each under the user's settings."""

import importlib
import pkgutil
from functools import cache

from beast_ledger.hooks.repositories import with_aliases
from beast_ledger.models import detectors
from beast_ledger.models.detectors.base import Detector
from beast_ledger.models.text.clipping import digest
from beast_ledger.pipelines.core.config import Config


@cache
def all_detectors() -> list[type[Detector]]:
    """A detector is a module, or the module `detector` of a package."""
    found = pkgutil.iter_modules(detectors.__path__)
    names = sorted(f"{each.name}.detector" if each.ispkg else each.name for each in found)
    modules = [importlib.import_module(f"{detectors.__name__}.{name}") for name in names]
    return [module.DETECTOR for module in modules if hasattr(module, "DETECTOR")]


def detector_versions(config: Config) -> dict[str, str]:
    versions = {}
    for detector in all_detectors():
        used = detector.settings_used(config.detector_settings)
        own = {
            name: detector.settings_used(config.for_project(with_aliases([name])[0]).detector_settings)
            for name in config.projects
        }
        if different := sorted(item for item in own.items() if item[1] != used):
            used = (used, different)
        versions[detector.name] = f"{detector.version}" + (f"+{digest(repr(used))[:8]}" if used else "")
    return versions
