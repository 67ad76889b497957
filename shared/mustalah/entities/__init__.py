"""People, organisations, places, events and works: finding their names, and grouping them by what they name."""
