"""Slow or risky work in a process of its own, where it cannot hold up or crash the captions."""

import asyncio
import math
from collections.abc import Callable
from typing import TypeVar, TypeVarTuple

from jimakubox.children.child import ChildLostError, start_child
from jimakubox.errors import UserError

Arguments = TypeVarTuple("Arguments")
Result = TypeVar("Result")


async def in_child(
    seconds: float, job: Callable[[*Arguments], Result], *args: *Arguments
) -> Result:
    """`job` is a module's own function. A `UserError` that it raises is raised here."""
    try:
        async with asyncio.timeout(seconds), start_child("jimakubox.children.job_process") as child:
            child.send((job, args))
            result: Result = await child.receive(math.inf)
    except TimeoutError as error:
        raise UserError(
            f"That took more than {seconds:.0f} s. Try a smaller file.",
            f"{seconds:.0f}秒たっても終わりませんでした。小さいファイルで試してください。",
        ) from error
    except ChildLostError as error:
        raise UserError(
            "That could not be done. If it is a file, open it and save it again.",
            "処理できませんでした。ファイルなら、開いて保存し直してください。",
        ) from error
    return result
