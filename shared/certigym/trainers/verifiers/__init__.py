"""Every environment as verifiers sees it. `transcript` and `secrets` work without verifiers."""

from importlib import import_module

from certigym.errors import BadInput

REQUEST_TIMEOUT = 4 * 3600.0
"""Seconds: 128,000 tokens at 10 a second fit in it."""


def require_verifiers(feature: str) -> None:
    try:
        import_module("verifiers")
    except ModuleNotFoundError as error:
        if error.name != "verifiers":
            raise
        raise BadInput(
            f"{feature} needs verifiers, which is not installed; "
            "install certigym again without excluding it"
        ) from None
