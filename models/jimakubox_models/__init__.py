"""Model catalogue, download and conversion, and the small trained files that ship."""

import os

# ONNX Runtime reads this as it loads. Otherwise it stores a device identifier and starts a thread
# that uploads to its maker, which `disable_telemetry_events` comes too late to prevent.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
# Or the hub's client reports on each transfer, and on the programs that it finds around it.
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
