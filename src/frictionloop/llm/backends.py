"""Which model answers: an agent that the person is logged in to, or an OpenAI-compatible server."""

import os
import shutil
from typing import Protocol

from frictionloop.config import Llm, config_path, save_setting
from frictionloop.errors import FrictionError, UsageError
from frictionloop.hosts.headless import Answer, Question, clients
from frictionloop.llm.agent import Agent
from frictionloop.llm.server import Server
from frictionloop.store import Store, history

DECLINED = "none"
# Providers that need no base_url: the address, then the models that draft and classify unless others are named.
_KNOWN_SERVERS = {"deepseek": ("https://api.deepseek.com/v1", "deepseek-reasoner", "deepseek-chat")}


class Backend(Protocol):
    name: str
    destination: str  # where the bytes go, as told to the person
    pack_bytes: int  # how much one call should hold

    def ask(self, question: Question) -> Answer:
        """One attempt. Raises CallFailed."""


def configured(settings: Llm) -> Backend | None:
    """The back end that the person's settings name. Without one, nothing may be sent."""
    if settings.provider == DECLINED or never_asked(settings):
        return None
    for host, client in clients().items():
        if settings.provider in (host, client.PROGRAM):
            return Agent(host, client, settings)
    return _server(settings)


def never_asked(settings: Llm) -> bool:
    return not (settings.provider or settings.base_url or settings.api_key or settings.api_key_env)


def installed_agents(settings: Llm, store: Store) -> list[Agent]:
    """The agents on PATH, the one that the person uses most first."""
    used = history.conversations_by_host(store)
    agents = [Agent(host, client, settings) for host, client in clients().items() if shutil.which(client.PROGRAM)]
    return sorted(agents, key=lambda agent: -used.get(agent.host, 0))


def named_agent(name: str, settings: Llm) -> Agent:
    """An agent chosen for one run. Model names that were set for another provider do not carry over."""
    for host, client in clients().items():
        if name in (host, client.PROGRAM):
            same = settings.provider in (host, client.PROGRAM)
            plain = Llm(timeout_seconds=settings.timeout_seconds, pack_bytes=settings.pack_bytes)
            return Agent(host, client, settings if same else plain)
    raise UsageError(f"{name!r} is not an agent that can be asked. Choose from: {_agent_names()}.")


def remember(provider: str) -> None:
    save_setting("llm", "provider", provider)


def _server(settings: Llm) -> Server | None:
    known_url, known_draft, known_classify = _KNOWN_SERVERS.get(settings.provider, ("", "", ""))
    key = os.environ.get(settings.api_key_env, "") or settings.api_key
    if settings.api_key_env and not key:
        raise FrictionError(f"{config_path()}: [llm] api_key_env names {settings.api_key_env}, which is not set.")
    if not (settings.base_url or known_url):
        raise FrictionError(f"{config_path()}: [llm] needs a base_url, or a provider from: {_agent_names()}, none.")
    if known_url and not key:
        return None  # such a service takes no call without a key, so an empty one is how people switch it off
    draft = settings.draft_model or known_draft or settings.classify_model
    classify = settings.classify_model or known_classify or draft
    return Server(settings.base_url or known_url, key.strip(), {"draft": draft, "classify": classify}, settings)


def _agent_names() -> str:
    return ", ".join(client.PROGRAM for client in clients().values())
