"""Every module here has a `router`, which the gateway includes."""
