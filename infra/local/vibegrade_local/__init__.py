"""The local stack, the sandbox judge and the command line. Never part of the layer."""
