"""The whole daemon as a process, with the real recogniser."""

import asyncio
import signal
import socket

import pytest
from playwright.async_api import expect

from tests.browser import PHONE
from tests.daemons import running_daemon, start_daemon
from tests.rooms import HOST

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_the_demo_is_corrected_from_a_browser_and_survives_a_pulled_plug(
    devices, tmp_path, whisper_base, port
):
    options = ("--demo", "--engine", whisper_base)
    editor, viewer = await devices.new(), await devices.new(PHONE)
    async with running_daemon(tmp_path, *options, port=port) as daemon:
        assert "synthetic" in daemon.printed
        await viewer.goto(daemon.viewer.replace("127.0.0.1", HOST))
        await editor.goto(daemon.editor.replace("127.0.0.1", HOST))
        await expect(viewer.locator("#badge")).to_contain_text("合成音声")
        await editor.locator(".phrase.speech:not(.dropped)").first.tap(timeout=200_000)
        await editor.fill("#text", "直した語")
        await editor.keyboard.press("Enter")
        await expect(viewer.locator("#lines .corrected")).to_have_text("直した語")
        await editor.wait_for_function("() => sessionStorage['jimakubox.outbox'] === '[]'")
        daemon.process.kill()
        await expect(viewer.locator("#notice")).to_contain_text("接続が切れました")

    async with running_daemon(tmp_path, *options, port=port) as daemon:
        assert "Resuming" in daemon.printed
        await editor.tap("[data-cue=laughter]")
        await expect(viewer.locator("#lines")).to_contain_text("［笑い］")
        await expect(viewer.locator("#lines .corrected")).to_have_text("直した語")

        daemon.process.send_signal(signal.SIGUSR1)
        await asyncio.wait_for(daemon.process.stdout.readuntil(b"Pairing code"), 60)
        assert "already running" in await refusal(tmp_path, *options)
        daemon.process.terminate()
        _, errors = await daemon.process.communicate()
        assert (daemon.process.returncode, b"Traceback" in errors) == (0, False)


async def refusal(state_dir, *options, port=0):
    process = await start_daemon(state_dir, *options, port=port)
    printed, errors = await process.communicate()
    (line,) = errors.decode().splitlines()
    assert (process.returncode, printed) == (1, b"")
    return line


async def test_a_busy_port_or_a_bad_file_is_one_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in await refusal(tmp_path, "--demo", port=taken.getsockname()[1])
    (tmp_path / "notes.wav").write_text("not sound")
    assert "notes.wav" in await refusal(tmp_path, "--input", tmp_path / "notes.wav")
