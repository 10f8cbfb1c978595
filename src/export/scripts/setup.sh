#!/bin/bash
# Gradescope runs this once, as it builds the autograder's image. Written by `minejudge export`.
set -eu
cd "$(dirname "$0")"
chmod +x minejudge lib/*

export DEBIAN_FRONTEND=noninteractive
needed=(@NEEDED@)
optional=(@OPTIONAL@)
apt-get update
apt-get install -y --no-install-recommends "${needed[@]}"
for package in "${optional[@]}"; do
    apt-get install -y --no-install-recommends "$package" ||
        echo "warning: without $package, uploads in its language get no score"
done
@PIP@
# A reference that fails here fails the build, before any student is graded.
export XDG_CACHE_HOME=$PWD/cache
./minejudge --version
@TRIALS@
