"""The Lambda handlers and HTTP routes."""

import gc

# A cold start makes almost no garbage, yet by default it stops hundreds of times to look for some.
gc.set_threshold(50_000)
