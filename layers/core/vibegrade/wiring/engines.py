"""The configured engine. Only that one is imported: google-genai alone takes most of a second."""

from functools import lru_cache
from typing import get_args

from vibegrade.adapters.measured_engine import measured
from vibegrade.exam.engine import Engine, Role
from vibegrade.exam.errors import Misconfigured
from vibegrade.exam.pacing import ChatEngine, GradingEngine
from vibegrade.exam.submissions import Attempt
from vibegrade.grading.examiners import Examiners
from vibegrade.wiring import pacing, stores
from vibegrade.wiring.settings import EngineSettings


def engine() -> Engine:
    return _engine(EngineSettings.load())


def model_timeout() -> float:
    return EngineSettings.load().vibegrade_model_timeout


def chat_engine() -> Engine:
    return ChatEngine(measured(engine()), pacing.quota())


def examiners(attempt: Attempt, *, waited: float) -> Examiners:
    paced = GradingEngine(measured(engine()), pacing.quota(), waited)
    return Examiners(stores.worksheet(attempt), paced, model_timeout())


@lru_cache(maxsize=1)
def _engine(settings: EngineSettings) -> Engine:
    match settings.engine:
        case "gemini":
            return _gemini(settings)
        case "openai":
            return _openai_compatible(settings)
        case "rules":
            from vibegrade.adapters.rules.engine import RulesEngine

            return RulesEngine()
    raise Misconfigured("No model is set. Set GEMINI_API_KEY, USE_VERTEX_AI or OPENAI_BASE_URL.")


def _gemini(settings: EngineSettings) -> Engine:
    from vibegrade.adapters.gemini import DEFAULT_MODELS, Gemini, Vertex

    models = {**DEFAULT_MODELS, **settings.models}
    if not settings.use_vertex_ai:
        if not settings.gemini_api_key:
            raise Misconfigured("Gemini needs GEMINI_API_KEY, or USE_VERTEX_AI.")
        api_key = settings.gemini_api_key
        return Gemini(models=models, api_key=api_key, base_url=settings.gemini_base_url)
    if not settings.google_project_id:
        raise Misconfigured("Vertex AI needs GOOGLE_PROJECT_ID.")
    vertex = Vertex(
        project=settings.google_project_id,
        location=settings.google_location,
        service_account_json=settings.google_service_account_json,
    )
    return Gemini(models=models, vertex=vertex, base_url=settings.gemini_base_url)


def _openai_compatible(settings: EngineSettings) -> Engine:
    from vibegrade.adapters.openai_compatible import OpenAICompatible

    if not settings.openai_base_url or set(settings.models) != set(get_args(Role)):
        raise Misconfigured(
            "An OpenAI-compatible server needs OPENAI_BASE_URL and VIBEGRADE_MODEL."
        )
    return OpenAICompatible(
        base_url=settings.openai_base_url, models=settings.models, api_key=settings.openai_api_key
    )
