#!/bin/sh
# Runs the problem's validator, and exits with 42 if that accepts the input.
here=$(dirname "$0")
@SETTINGS@

validator "$@"
case " $valid_exit_codes " in
    *" $? "*) exit 42 ;;
    *) exit 43 ;;
esac
