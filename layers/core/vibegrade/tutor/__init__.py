"""The guarded tutor that a candidate chats with."""
