"""How batches travel between the stages: the ledger, the worker and retries."""
