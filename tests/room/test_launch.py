import socket

import pytest

from jimakubox.errors import UserError
from jimakubox.room.faults import settings_faults
from jimakubox.room.launch import open_port
from jimakubox.settings import Settings, WebSettings


@pytest.mark.parametrize("trouble", ["certificate", "private_key", "listen", "port"])
def test_a_service_whose_web_settings_fail_stays_up_on_loopback_only(tmp_path, trouble):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        values = {"listen": "あ" * 100, "port": taken.getsockname()[1]}
        value = values.get(trouble, str(tmp_path / "missing.pem"))
        settings = Settings(web=WebSettings(**{"port": 0, trouble: value}))
        with pytest.raises(UserError):
            open_port(settings, as_service=False)
        settings, _, listener = open_port(settings, as_service=True)
    with listener:
        assert listener.getsockname()[0] == settings.web.listen == "127.0.0.1"
    (fault,) = settings_faults(settings.mistakes)
    assert "closed" in fault.problem.en and trouble in fault.remedy.ja
