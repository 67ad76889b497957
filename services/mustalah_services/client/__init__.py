"""A typed client of a running stack."""

from mustalah_services.client.api import Client, Event
from mustalah_services.client.connection import PartialAnswerWarning
from mustalah_services.client.transport import ApiError
from mustalah_services.protocol.shapes import Job

__all__ = ["ApiError", "Client", "Event", "Job", "PartialAnswerWarning"]
