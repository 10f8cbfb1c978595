#!/bin/sh
# Runs the problem's checker or interactor by its own protocol, and reports its decision as the
# Kattis format asks: exit code 42 accepts, 43 rejects, and any other is a judge error.
#
#     run INPUT ANSWER FEEDBACK_DIR [full_score=N] [partial_credit] [ARGUMENT...]
#
# `full_score` is the score for a perfect output; if it is 0, any score above 0 is perfect.
# Without `partial_credit`, testlib's and CMS's partial scores are wrong answers.
here=$(dirname "$0")
@SETTINGS@

input=$1 answer=$2 feedback=${3%/}
shift 3
partial_credit=no
for argument do
    shift
    case $argument in
        full_score=*) full_score=${argument#*=} ;;
        partial_credit) partial_credit=yes ;;
        *) set -- "$@" "$argument" ;;
    esac
done
output=$feedback/output.tmp
message=$feedback/judgemessage.txt
multiplier=$feedback/score_multiplier.txt
trap 'rm -f "$output"' EXIT

fail() {
    echo "$1" >> "$message"
    cat "$message" >&2
    exit 1
}

# Sets `credit` to the score $1 divided by the perfect score $2.
set_credit() {
    credit=$(LC_ALL=C awk 'BEGIN {
        if (ARGV[1] !~ /^[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?$/) exit 1
        credit = ARGV[2] + 0 > 0 ? ARGV[1] / ARGV[2] : (ARGV[1] + 0 > 0)
        if (credit < 0 || credit > 1 + 1e-9) exit 1
        printf "%.15g", (credit > 1 - 1e-9 ? 1 : credit + 0)
    }' "$1" "$2") || fail "the score \`$1\` does not lie between 0 and $2"
}

exit_with_score() {
    set_credit "$1" "$2"
    case $credit,$partial_credit in
        1,*) exit 42 ;;
        0,* | *,no) exit 43 ;;
    esac
    echo "$credit" > "$multiplier"
    exit 42
}

# Returns if testlib's exit code $1 accepts without a score, and otherwise exits.
read_testlib_result() {
    # The exit code of a partial score may be that of another result, so the message decides.
    percent=$(LC_ALL=C sed -n 's/^partially correct (\([0-9]\{1,3\}\)).*/\1/p' "$message" | tail -n 1)
    if [ -n "$percent" ] && ! grep -aq '^wrong ' "$message"; then
        [ "$1" -eq "$percent" ] || [ $(($1 - 50)) -eq "$percent" ] && exit_with_score "$percent" 100
    fi
    case $1 in
        0) return ;;
        1 | 2 | 4 | 8)
            # Python ends with 1 after an uncaught exception, which is no decision.
            traceback='Traceback (most recent call last):'
            grep -aqxF "$traceback" "$message" && ! grep -asqF "$traceback" "$output" && fail "the program crashed"
            exit 43 ;;
        7)
            score=$(LC_ALL=C awk 'NF && score == "" { score = $1 } /^points/ { score = $2 } END { print score }' "$message")
            exit_with_score "$score" "$full_score" ;;
        *) fail "the program ended with exit code $1" ;;
    esac
}

# Returns if the Kattis exit code $1 accepts, and otherwise exits. A score becomes a multiplier.
read_kattis_result() {
    credit=
    if [ "$1,$partial_credit" = 42,yes ]; then
        [ -f "$multiplier" ] && set_credit "$(tr -d ' \r\n' < "$multiplier")" 1
        [ -f "$feedback/score.txt" ] && set_credit "$(tr -d ' \r\n' < "$feedback/score.txt")" "$full_score"
    fi
    rm -f "$feedback/score.txt" "$multiplier"
    [ "$1" = 42 ] || exit "$1"
    [ -z "$credit" ] || echo "$credit" > "$multiplier"
}

# The interactor must be able to decide even if the solution has already ended.
trap '' PIPE
case $interactor_protocol in
    none)
        cat > "$output" ;;
    testlib)
        : > "$output"
        interactor "$input" "$output" "$answer" 2> "$message"
        code=$?
        # As in minejudge, a solution may still print after the interactor has accepted it.
        exec > /dev/null
        case $code in 0 | 7) cat ;; esac
        read_testlib_result $code ;;
    kattis)
        : > "$output"
        interactor "$input" "$answer" "$feedback/" "$@"
        read_kattis_result $? ;;
esac

case $checker_protocol in
    testlib)
        checker "$input" "$output" "$answer" < /dev/null > "$message" 2>&1
        read_testlib_result $? ;;
    kattis)
        checker "$input" "$answer" "$feedback/" "$@" < "$output"
        read_kattis_result $? ;;
    cms)
        printed=$(checker "$input" "$answer" "$output" < /dev/null 2> "$message") || fail "the checker ended with exit code $?"
        exit_with_score "$(printf '%s\n' "$printed" | awk 'NF { print $1; exit }')" 1 ;;
esac
exit 42
