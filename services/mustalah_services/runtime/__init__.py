"""What every service shares: settings, the ledger, workers, calls, metrics and the supervisor."""
