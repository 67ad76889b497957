"""Training and measuring the `entities` part."""
