"""Slow or risky work in a process of its own, where it cannot hold up or crash the captions."""

import asyncio
import os
import pickle
import sys
from collections.abc import Callable
from typing import TypeVar, TypeVarTuple, cast

from jimakubox.errors import UserError

Arguments = TypeVarTuple("Arguments")
Result = TypeVar("Result")


async def in_child(
    seconds: float, job: Callable[[*Arguments], Result], *args: *Arguments
) -> Result:
    """`job` is a module's own function. A `UserError` that it raises is raised here."""
    child = await asyncio.create_subprocess_exec(
        sys.executable,
        "-m",
        __name__,
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
    )
    try:
        async with asyncio.timeout(seconds):
            answer, _ = await child.communicate(pickle.dumps((job, args)))
    except TimeoutError as error:
        raise UserError(f"That took more than {seconds:.0f} s. Try a smaller file.") from error
    finally:
        if child.returncode is None:
            child.kill()
            await child.wait()
    if child.returncode:
        raise UserError("That could not be done. If it is a file, open it and save it again.")
    result = pickle.loads(answer)
    if isinstance(result, UserError):
        raise result
    return cast(Result, result)


def _main() -> None:
    os.nice(15)
    job, args = pickle.load(sys.stdin.buffer)
    # Whatever a library prints must not end up in the answer.
    answer = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    with answer:
        try:
            pickle.dump(job(*args), answer)
        except UserError as error:
            pickle.dump(error, answer)


if __name__ == "__main__":
    _main()
