"""The one import of onnxruntime, which by default sends telemetry and stores a device id."""

import os

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read while the library loads

import onnxruntime

onnxruntime.disable_telemetry_events()  # in case the user's program had loaded it already

__all__ = ["onnxruntime"]
