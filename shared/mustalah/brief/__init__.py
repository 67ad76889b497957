"""The brief that a monitor hands on: its shapes, and writing it as HTML or Word."""
