"""A model behind an OpenAI-compatible endpoint."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from pydantic import HttpUrl, ValidationError

from certigym.errors import BadInput, describe
from certigym.puzzle.settings import OWN_KEY_VAR
from certigym.trainers.verifiers import require_verifiers
from certigym.trainers.verifiers.secrets import without_password

LOOPBACK_HOSTS = ("127.0.0.1", "localhost", "::1")


@dataclass(frozen=True)
class Model:
    name: str
    base_url: str = field(repr=False)
    """It may hold a password, so only `address` is ever shown or saved."""
    api_key_var: str = OWN_KEY_VAR
    sampling: Mapping[str, Any] = field(default_factory=dict)

    @property
    def address(self) -> str:
        return without_password(self.base_url)

    @property
    def key(self) -> str:
        return os.environ.get(self.api_key_var, "").strip()

    def require_usable(self) -> None:
        """Refuse what no request could carry. No message quotes the URL or the key."""
        try:
            url = HttpUrl(self.base_url)
        except ValidationError:
            url = None
        if url is None or any(map(str.isspace, self.base_url)) or "@" in self.address:
            raise BadInput(
                "--base-url must be an http:// or https:// URL, such as http://127.0.0.1:8000/v1, "
                "with any password percent-encoded"
            )
        if url.query or url.fragment:
            raise BadInput("--base-url cannot have a ? or # part; a key goes in --api-key-var")
        if not self.key and self.api_key_var != OWN_KEY_VAR:
            raise BadInput(
                "--api-key-var names a variable that is not set; give its name, not the key"
            )
        if not (self.key.isascii() and self.key.isprintable()):
            raise BadInput(
                f"the key in {self.api_key_var} holds a line break, or another character that "
                "cannot be sent"
            )
        require_verifiers("playing a model")
        from verifiers.v1 import SamplingConfig

        try:
            SamplingConfig.model_validate(self.sampling)
        except ValidationError as error:
            raise BadInput(describe(error, "--sampling")) from None

    def bypass_proxy_for_loopback(self) -> None:
        """verifiers' client would send even a loopback request to HTTP_PROXY."""
        host = urlsplit(self.base_url).hostname
        excepted = os.environ.get("no_proxy") or os.environ.get("NO_PROXY") or ""
        if host in LOOPBACK_HOSTS and excepted != "*" and host not in excepted.split(","):
            os.environ["no_proxy"] = f"{excepted},{host}".lstrip(",")
