#!/usr/bin/env bash
# Installs the last commit by its git URL, into a new environment outside the checkout, and runs the
# demonstration there. pip builds a wheel on the way.
set -euo pipefail
root=$(git rev-parse --show-toplevel)
place=$(mktemp -d)
trap 'rm -rf "$place"' EXIT
cd "$place"
"${PYTHON:-python3}" -m venv env
env/bin/python -m pip install --quiet --no-compile --constraint "$root/constraints.txt" "git+file://$root"
env/bin/python -I -c 'import importlib.util as u; assert not u.find_spec("nbdev")'
env/bin/python -I -m chaos_nb 2> log || { cat log; exit 1; }
test -s chaos_demo/logistic_learned.png
