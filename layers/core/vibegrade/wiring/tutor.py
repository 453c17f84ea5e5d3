"""The tutor."""

from vibegrade.tutor.chat import Chat
from vibegrade.wiring import engines, sql
from vibegrade.wiring.settings import ChatSettings


def chat() -> Chat:
    timeout = ChatSettings.load().vibegrade_chat_timeout
    return Chat(sql.sessions(), sql.catalog(), engines.engine(), timeout)
