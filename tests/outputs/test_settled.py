import random
from contextlib import suppress

import pytest

from jimakubox.board.edits import Accept, Drop, Insert, Replace, StaleEditError, Undo
from jimakubox.outputs.settled import Revision, follow_settled_text
from jimakubox.speech import Label
from tests.rooms import open_hall


@pytest.mark.parametrize("seed", range(3))
async def test_a_receiver_that_applies_each_revision_ends_with_the_boards_text(tmp_path, seed):
    chance, received = random.Random(seed), ""

    def receive(item):
        nonlocal received
        if isinstance(item, Revision):
            old = item.before + item.following
            assert received.endswith(old)
            received = received.removesuffix(old) + item.after + item.following
        else:
            received += item

    async with open_hall(tmp_path) as hall:
        room = hall.room
        follow_settled_text(room, receive)
        room.publish(room.board.join("aki"))
        hall.say("始め")
        for number in range(150):
            hall.say(f"話{number}", label=chance.choice([*Label]), continues=chance.random() < 0.2)
            hall.wait(chance.choice([0.2, 0.2, 3]))
            entry, text = chance.choice(room.board.entries(6)), f"手{number}"
            seen = {entry.id: entry.version}
            edits = [Accept(seen), Drop(seen), Replace(seen, text), Insert(text, entry.id), Undo()]
            with suppress(StaleEditError):
                room.edit("aki", chance.choice([*edits, Insert(text)]))
        room.publish(room.board.release_all())
        assert received == hall.text()


async def test_a_resumed_lectures_old_text_is_corrected_and_not_sent_again(tmp_path):
    async with open_hall(tmp_path) as hall:
        room, received = hall.room, []
        follow_settled_text(room, received.append)
        entry = hall.say("子有地")
        lecture, entries = room.lectern.lecture, room.board.entries()
        room.end_lecture()
        room.lectern.resume(lecture, entries, mark_gap=False)
        room.edit("aki", Replace({entry.id: 0}, "固有値"))
        assert received == ["子有地", Revision("子有地", "固有値", "")]
