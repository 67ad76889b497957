"""Every module here is imported at start-up, and registers its operations, parts and chores."""
