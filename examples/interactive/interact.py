"""An interactor that speaks testlib's protocol: interact.py INPUT OUTPUT, with the verdict as the exit code."""
import re
import sys

with open(sys.argv[1]) as file:
    secret = int(file.read())
for _ in range(10):
    line = sys.stdin.buffer.readline(100).strip()
    if not re.fullmatch(rb"[0-9]{1,4}", line):
        sys.exit("wrong answer expected a guess")
    guess = int(line)
    try:
        print("correct" if guess == secret else "higher" if guess < secret else "lower", flush=True)
    except BrokenPipeError:
        sys.stdout = None
        sys.exit("wrong answer the program did not wait for the reply")
    if guess == secret:
        sys.exit(0)
sys.exit("wrong answer too many guesses")
