"""From the command line to a running daemon. What can be refused is refused before any waiting."""

import argparse
import asyncio
import logging
import os
import socket
import ssl
from dataclasses import replace
from functools import partial

from jimakubox.audio.files import read_audio
from jimakubox.demo import demo_recording
from jimakubox.errors import UserError
from jimakubox.pipeline.hearing import Microphone, Recording, Source
from jimakubox.recogniser.choice import chosen_engine
from jimakubox.recogniser.registry import prepare_engine
from jimakubox.room.wiring import Plan, run_daemon
from jimakubox.settings import Settings, load_settings, with_pages_closed
from jimakubox.state_lock import sole_use
from jimakubox.web.network import listen, tls_context


def launch(args: argparse.Namespace) -> None:
    logging.basicConfig(format="jimakubox: %(message)s")
    settings = _settings(args)
    source = _source(args, settings)
    # Under systemd the box must stay up to show what is wrong, not restart in the dark.
    as_service = "NOTIFY_SOCKET" in os.environ
    settings, tls, listener = open_port(settings, as_service=as_service)
    choose_engine = partial(chosen_engine, settings, args.state_dir)
    with listener, sole_use(args.state_dir):
        if not as_service:
            prepare_engine(choose_engine(settings.lang)[0], settings.lang)
        language = settings.lang if args.lang or args.demo else None
        plan = Plan(settings, args.state_dir, listener, tls, language, args.demo, args.simulate)
        asyncio.run(run_daemon(plan, source, choose_engine))


def open_port(
    settings: Settings, *, as_service: bool
) -> tuple[Settings, ssl.SSLContext | None, socket.socket]:
    """The settings that are in force, which for a service may be with the pages closed."""
    try:
        tls = tls_context(settings.web)
        return settings, tls, listen(settings.web, ahead_of_network=as_service)
    except UserError as error:
        if not as_service:
            raise
        closed = with_pages_closed(replace(settings, mistakes=(error.wording, *settings.mistakes)))
        # Any port, since the chosen one may be the trouble.
        return closed, None, listen(replace(closed.web, port=0))


def _settings(args: argparse.Namespace) -> Settings:
    settings = load_settings(args.state_dir)
    return replace(
        settings,
        lang=args.lang or settings.lang,
        engine=args.engine or settings.engine,
        threads=args.threads or settings.threads,
        web=settings.web if args.port is None else replace(settings.web, port=args.port),
    )


def _source(args: argparse.Namespace, settings: Settings) -> Source:
    if args.demo:
        return Recording(demo_recording(settings.lang))
    if args.input is None:
        return Microphone(settings.microphone.name)
    # Reading the first block is what finds a missing, empty or non-audio file.
    next(read_audio(args.input), None)
    return Recording(args.input)
