from dialogue.actions.reading import ReadOut
from dialogue.desk import Desk
from dialogue.executor import carry_out


@carry_out.register
def _read_out(action: ReadOut, desk: Desk) -> bool:
    return desk.office.mailbox.get(action.message) is not None
