#!/bin/bash
# Grades what is in submission/, and writes results/results.json. Written by `minejudge export`.
cd "$(dirname "$0")" || exit 1
[ -d source ] || cd ..
if [ ! -f source/minejudge ]; then
    echo "run_autograder needs the export unpacked as source/, beside submission/" >&2
    exit 1
fi
mkdir -p submission results

# This stands if grading breaks off. It has no score, so that it cannot pass for a mark.
cat > results/results.json << 'END'
{
  "output": "NO SCORE: the autograder failed. This is not a mark of zero; tell your instructor, who can see the cause.",
  "output_format": "text",
  "tests": []
}
END

# The upload runs as a user who has no account and no files, and can enter none of these.
user=$((50000 + $$ % 10000))
chmod go-w .
chmod go-rwx source submission results
[ ! -f submission_metadata.json ] || chmod go-rwx submission_metadata.json
# It may read the libraries that the problems name, and nothing else in source.
if [ -d source/include ]; then
    mkdir -p source/cache
    find source -mindepth 1 -maxdepth 1 -exec chmod go-rwx {} + &&
        chmod -R a+rX,go-w source/include && chmod go+x source
fi

cd source || exit 1
chmod +x minejudge lib/*
XDG_CACHE_HOME=$PWD/cache ./minejudge grade @PROBLEMS@ \
    --submissions ../submission --one-student --run-as "$user" --jobs 1 \
    --report gradescope=../results/results.json
exit 0
