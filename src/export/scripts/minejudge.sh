#!/bin/sh
# Starts minejudge on the libraries that came with it, whatever this system's are.
here=$(cd "${0%/*}" && pwd)
export @LAUNCHER@="$here/minejudge"
exec @LOADER@"$here/lib/minejudge" "$@"
