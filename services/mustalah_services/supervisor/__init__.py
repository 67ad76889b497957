"""Running every service as a child process."""
