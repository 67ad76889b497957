"""House tags, glossaries and watchlists: what users tell Mustalah about their own words."""
