"""Whose a hand-in is: who handed it in, and whose variant it holds."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

from xlcluster.classroom import moodle
from xlcluster.classroom.hand_ins import HandIn
from xlcluster.classroom.keys import CODE_NAME, Key, named_text
from xlcluster.classroom.roster import Student, folded
from xlcluster.format.settings import PREFIX
from xlcluster.format.stored import Stored
from xlcluster.language import Message
from xlcluster.limits import MAX_EXERCISE_ROWS, MAX_EXERCISE_VARIABLES

_MOST_DATA_CELLS = 10 * MAX_EXERCISE_ROWS * MAX_EXERCISE_VARIABLES


@dataclass(kw_only=True)
class Match:
    owner: Key | None = None  # the student that it is listed under
    sender: Student | None = None  # as a Moodle folder names them
    is_stranger: bool = False  # that name is nobody's in the class
    variant: Key | None = None  # what it is marked against; None if it gets no mark
    source: Key | None = None  # the student that it seems to be taken from
    notes: list[Message] = field(default_factory=list)


class Owners:
    def __init__(self, keys: Sequence[Key]) -> None:
        self._by_code = {key.settings.variant: key for key in keys}
        self._by_file = {key.path.name: key for key in keys}
        self._by_participant = {key.student.participant: key for key in keys if key.student.participant}
        self._by_data = defaultdict[Hashable, list[Key]](list)
        self._by_name = defaultdict[str, list[Key]](list)
        for key in keys:
            self._by_data[_data_of(key.document.stored)].append(key)
            for name in {folded(name) for name in (key.student.name, key.student.email, key.path.stem)} - {""}:
                self._by_name[name].append(key)

    def match(self, hand_in: HandIn, stored: Stored | None) -> Match:
        """`stored` is None for a file that cannot be read."""
        sender = next(filter(None, map(moodle.sender_of, (*hand_in.folders, hand_in.file_name))), None)
        named = self._named(hand_in, sender)
        codes = [stored.properties.get(PREFIX + "variant"), named_text(stored, CODE_NAME)] if stored else [hand_in.code]
        coded = list(dict.fromkeys(self._by_code[code] for code in codes if code in self._by_code))
        same_data = self._by_data.get(_data_of(stored), []) if stored else []
        # Namesakes are told apart by what the file holds.
        likely = [key for key in named if key in (coded or same_data)] or named
        match = Match(owner=likely[0] if likely else None, sender=sender, is_stranger=bool(sender and not named))
        if stored:
            self._decide(match, coded, same_data, stored.properties.get(PREFIX + "role") == "practice")
        elif coded and not match.owner and not sender:
            match.owner = coded[0]
        return match

    def _named(self, hand_in: HandIn, sender: Student | None) -> list[Key]:
        """The students that its folder, or else its own name, could mean."""
        if sender:
            # Moodle numbers the participants afresh in each assignment.
            numbered = self._by_participant.get(sender.participant)
            return [numbered] if numbered else self._by_name.get(folded(sender.name), [])
        for folder in reversed(hand_in.folders):
            if named := self._by_name.get(folded(folder)):
                return named
        return [self._by_file[hand_in.file_name]] if hand_in.file_name in self._by_file else []

    def _decide(self, match: Match, coded: list[Key], same_data: list[Key], is_practice: bool) -> None:
        fitting = [key for key in same_data if key in (*coded, match.owner)] or same_data
        held = list(dict.fromkeys([*coded, *(fitting[:1] if set(coded).isdisjoint(same_data) else ())]))
        is_anyones = not coded and len(fitting) > 1
        if is_practice and not any(key.is_practice or key.document.version == 1 for key in coded):
            match.notes.append(Message("classroom.notes.practice"))
        elif not held or is_anyones:
            match.notes.append(Message("classroom.notes.no_match"))
        elif len(held) > 1:
            match.owner = match.owner or (None if match.is_stranger else held[-1])
            match.source = next(key for key in held if key is not match.owner)
            match.notes.append(Message("classroom.notes.mixed", first=held[0].student, second=held[-1].student))
        elif match.owner not in (None, held[0]) or (match.is_stranger and self._by_participant):
            withhold(match, held[0])
        else:
            match.owner = match.variant = held[0]
            if match.is_stranger:
                match.notes.append(Message("classroom.notes.stranger", sender=match.sender))
            if match.variant not in same_data:
                match.notes.append(Message("classroom.notes.changed_data"))


def withhold(match: Match, source: Key) -> None:
    """Give no mark to a hand-in that holds another student's variant."""
    if match.is_stranger:
        match.owner = None
    sender = match.owner.student if match.owner else match.sender
    match.variant = None
    match.source = source
    match.notes = [Message("classroom.notes.copied", sender=sender, source=source.student)]


def _data_of(stored: Stored) -> Hashable:
    """The numbers of the data and the start, at the 12 digits that survive any program's saving."""
    located = (stored.locate(name) for name in ("input_data", "input_start"))
    ranges = [cells for cells in located if cells and cells.area.height * cells.area.width <= _MOST_DATA_CELLS]
    return tuple(f"{value:.12g}" for cells in ranges for value in stored.cells(cells) if isinstance(value, float))
