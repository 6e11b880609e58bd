#!/bin/sh
# Runs a command, and succeeds only if it exits with status 1. lit's %fails.
"$@"
status=$?
[ "$status" -eq 1 ] && exit 0
echo "expected exit status 1, found $status" >&2
exit 1
