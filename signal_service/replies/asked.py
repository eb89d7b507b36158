"""What the last reply asked for, so that "4" or "Portland" can be its answer."""

from collections.abc import Sequence

from signal_service.reading import MONTH
from signal_service.replies.sentences import Sentence
from tripgraph import keys
from tripgraph.v1.state_pb2 import Question

_ASKED = {
    keys.ORIGIN: ["origin"],
    keys.DESTINATIONS: ["destination"],
    keys.DURATION: ["days"],
    keys.PEOPLE: ["people"],
    keys.BUDGET: ["budget"],
    keys.DATES: ["start"],
    keys.SPENT: ["expense"],
    keys.PENDING: ["expense"],
}


def asked_by(question: Question) -> list[str]:
    """What one of our own open questions asks for."""
    if question.choices:
        return []
    return ["days"] if question.key.startswith(keys.stay("")) else _ASKED.get(question.key, [])


def asked_in(reply: Sequence[Sentence], *, start_known: bool) -> list[str]:
    """What another assistant's reply asks for, in order."""
    questions = [sentence for sentence in reply if sentence.keys("asking")]
    asked = [slot for each in questions for slot in (*each.keys("asks"), *_dates_asked(each, start_known))]
    if "nights" in asked:
        asked.insert(asked.index("nights"), "days")
    months = [month for each in questions for month in each.keys("asks_month")]
    asked += [MONTH + month for month in months[:1]]
    if not asked and questions:
        # "Guests?" asks by its topic alone, and "Five people, correct?" invites a bare correction.
        topics = questions[-1].keys("touches")
        asked = topics if not {"people", "days"} <= set(topics) else []
    return [slot for slot in dict.fromkeys(asked) if not (slot == "start" and start_known and "end" in asked)]


def _dates_asked(question: Sentence, start_known: bool) -> list[str]:
    """Once the start is known, "when do you leave?" is about the end of the stay."""
    cues = question.keys("asks_date")
    if "when" not in cues:
        open_end = "end" if start_known else "start"
        return [open_end] if cues[:1] == [open_end] else []
    leaving = "end" if (start_known and "end" not in cues) or "start" in cues else "start"
    which = [leaving if cue == "leave" else cue for cue in cues[cues.index("when") :] if cue != "when"]
    return which or [cue for cue in cues if cue in ("start", "end")] or ["start"]
