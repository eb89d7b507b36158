"""Marks whom each clause is about, and those that state nothing of this trip: questions and asides."""

from signal_service.moods.asides import mark_asides
from signal_service.moods.questions import mark_questions
from signal_service.moods.subjects import mark_subjects
from signal_service.reading import Reading


def mark_moods(reading: Reading) -> None:
    mark_subjects(reading.message)
    mark_asides(reading)
    mark_questions(reading)
