#!/bin/sh
# Usage: refused.sh TEXT ARGUMENT...
# Succeeds if, on each target, summa-run exits with status 1 and its message holds TEXT.
text=$1
shift
for target in reference cpu; do
  message=$(summa-run --target=$target "$@" 2>&1 >/dev/null)
  status=$?
  case $status:$message in
  1:*"$text"*) ;;
  *)
    printf 'on %s, expected exit status 1 and: %s\nfound status %s and: %s\n' \
      $target "$text" $status "$message" >&2
    exit 1
    ;;
  esac
done
