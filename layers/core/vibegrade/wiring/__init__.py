"""The one place that builds adapters from settings.

It is split by service, so that a function imports only the libraries that it uses.
"""
