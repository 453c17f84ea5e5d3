"""The `vibegrade` command."""

import gc

# Loading libraries makes almost no garbage, and looking for it would slow every command's start.
gc.set_threshold(50_000)
