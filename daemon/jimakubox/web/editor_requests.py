"""What each of an editor's messages does to the room."""

from jimakubox.board.edits import Accept, Drop, Edit, Insert, Replace, Undo
from jimakubox.board.entry import Kind, Method
from jimakubox.language import LANGUAGES
from jimakubox.room.room import Room
from jimakubox.web.messages import Message, misunderstood
from jimakubox.wording import Wording

MAX_TEXT_LENGTH = 1000

CUES = {
    "laughter": Wording("［笑い］", "[laughter]"),
    "video": Wording("［動画］", "[video]"),
    "inaudible": Wording("［聞き取れず］", "[inaudible]"),
    "question": Wording("［学生の質問］", "[student's question]"),
}


def edit_in(message: Message, language: str) -> Edit | None:
    """None if the message is not an edit."""
    match message.fields.get("type"):
        case "accept":
            return Accept(message.pairs("seen"))
        case "drop":
            return Drop(message.pairs("seen"))
        case "replace":
            return Replace(message.pairs("seen"), message.text("text", MAX_TEXT_LENGTH))
        case "insert":
            return Insert(message.text("text", MAX_TEXT_LENGTH), message.number_or_none("after"))
        case "cue":
            return Insert(CUES[message.choice("cue", CUES)].of(language), kind=Kind.CUE)
        case "undo":
            return Undo()
    return None


def control(room: Room, editor: str, message: Message) -> None:
    match message.fields.get("type"):
        case "touch":
            room.publish(room.board.touch(editor, message.number_or_none("entry")))
        case "hand_off":
            room.hand_off()
        case "take_seat":
            room.publish(room.board.hand_off(to=editor))
        case "manual":
            if (on := message.flag("on")) and room.board.seat.holder is None:
                room.publish(room.board.hand_off(to=editor))
            room.publish(room.board.set_manual(on))
        case "pause":
            room.set_paused(message.flag("on"))
        case "start":
            room.start_lecture()
        case "end":
            room.end_lecture()
        case "go_on":
            (room.interruption.go_on if message.flag("on") else room.interruption.give_up)()
            room.refresh()
        case "dismiss_guests":
            room.door.dismiss_guests()
        case "course":
            room.lectern.choose_course(message.number_or_none("course"))
        case "language":
            room.lectern.choose_language(message.choice("language", LANGUAGES))
        case "method":
            room.set_method(message.choice("method", Method))
        case "prompter":
            room.set_up_prompter(message.table("changes"))
        case _:
            raise misunderstood("The box does not know that message.")
