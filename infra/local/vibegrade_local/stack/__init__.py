"""The deployed application, run on one machine from its own template."""
