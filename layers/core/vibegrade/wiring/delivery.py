"""Who is told of a result."""

from vibegrade.adapters.spring.results import Callbacks, NewerSpring, OlderSpring, SpringEvaluations
from vibegrade.adapters.webhook import Webhook
from vibegrade.grading.delivery import Delivery, Recipient
from vibegrade.wiring import sql, stores
from vibegrade.wiring.settings import DeliverySettings


def delivery() -> Delivery:
    settings, tables = DeliverySettings.load(), sql.spring_tables()
    url = settings.spring_url
    callbacks = Callbacks(url, settings.spring_api_key) if url else None
    recipients: dict[str, Recipient] = {
        "results": sql.results(),
        "evaluations": SpringEvaluations(tables),
    }
    if settings.vibegrade_spring_version == "older":
        recipients["spring"] = OlderSpring(callbacks, tables)
    else:
        recipients["spring"] = NewerSpring(callbacks, tables)
    if settings.vibegrade_webhook_url and settings.vibegrade_webhook_secret:
        address = str(settings.vibegrade_webhook_url)
        recipients["webhook"] = Webhook(address, settings.vibegrade_webhook_secret)
    return Delivery(stores.ledger(), sql.grades(), recipients)
