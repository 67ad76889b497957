"""Keeping an OpenSearch or Elasticsearch index in step with a corpus."""
