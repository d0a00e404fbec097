#!/bin/sh
# Pins the run-time dependencies to the versions in .venv, where the tests ran, then checks that
# the pins install on both Raspberry Pi OS releases. Needs uv and a network.
set -eu
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
platform=aarch64-manylinux_2_36

.venv/bin/pip list --format freeze --exclude-editable >"$scratch/tested.txt"
{
    echo "# The versions that the installer puts on a Pi. Written by systemd/pin.sh."
    uv pip compile --quiet --no-header --no-annotate --python-platform $platform \
        --python-version 3.11 --constraint "$scratch/tested.txt" pyproject.toml
} >"$scratch/pins.txt"

# Everything must come as a wheel, but for PyAudio, which the installer compiles, and two that are
# plain Python. The comparison finds a package that only one of the two Pythons needs.
for python in 3.11 3.13; do
    uv pip compile --quiet --no-header --no-annotate --python-platform $platform \
        --python-version $python --constraint "$scratch/pins.txt" --only-binary :all: \
        --no-binary pyaudio --no-binary srt --no-binary unidic-lite pyproject.toml \
        >"$scratch/$python.txt"
    if grep -vxFf "$scratch/pins.txt" "$scratch/$python.txt"; then exit 1; fi
    echo "Python $python on $platform: $(wc -l <"$scratch/$python.txt") packages resolve."
done
cp "$scratch/pins.txt" systemd/constraints.txt
