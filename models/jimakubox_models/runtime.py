"""Opening an ONNX model with settings that suit a small, shared machine."""

import platform
from pathlib import Path

import onnxruntime

VOICE_DETECTOR = Path(__file__).parent / "silero" / "silero_vad_16k_sequence.onnx"


def open_session(model: Path | bytes, threads: int = 1) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 4
    # Input sizes differ on every call, so an arena and a memory plan only hold more memory.
    options.enable_cpu_mem_arena = False
    options.enable_mem_pattern = False
    # Threads may spin within a call but not between calls, or silence would cost CPU.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    if _overflows_on_signed_weights():
        options.add_session_config_entry("session.x64quantprecision", "1")
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def _overflows_on_signed_weights() -> bool:
    """x86 without VNNI does. The cure nearly halves the speed, so others are spared it."""
    return platform.machine() == "x86_64" and "vnni" not in Path("/proc/cpuinfo").read_text()
