"""The body of an article: finding what in its text is boilerplate or markup, and leaving that out."""
