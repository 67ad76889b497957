"""What services and clients say to each other: calls, shapes and problems."""
