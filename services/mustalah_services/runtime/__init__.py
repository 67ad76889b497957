"""What every process shares: settings, logs, metrics and connections."""
