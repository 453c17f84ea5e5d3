"""Outside services, behind the protocols that the features declare."""
