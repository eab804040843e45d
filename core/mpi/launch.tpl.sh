#!/bin/sh
# The runfiles are beside this script, unless it is part of another program or a test.
[ ! -d "$0.runfiles" ] || RUNFILES_DIR="$0.runfiles"
RUNFILES_DIR="$(cd "$RUNFILES_DIR" && pwd)" || exit
export RUNFILES_DIR
exec @COMMAND@ "$@"
