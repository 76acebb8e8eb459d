#!/usr/bin/env bash
# The least that shows a program on a hidden desktop. It prints a line when the window is up.
set -euo pipefail
trap 'kill $(jobs -p); wait' EXIT
number=$(mktemp -u)
mkfifo "$number"
Xvfb -displayfd 3 -screen 0 1280x768x24 -nolisten tcp 3>"$number" 2>/dev/null &
read -r display <"$number"
rm "$number"
export DISPLAY=:$display
openbox --sm-disable 2>/dev/null &
"${@:2}" >/dev/null 2>&1 &
until xdotool search --onlyvisible --class "$1" >/dev/null; do sleep 0.01; done
echo the window is up
