"""The service that polls feeds and hands their new articles to the pipeline."""
