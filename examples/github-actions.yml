# Checks the problems under cases/ on every push, and publishes the JUnit report.
# Save it as .github/workflows/verify.yml, and set the repository variable MINEJUDGE_GIT
# to the URL of minejudge's repository.
name: Verify the problems

on: [push, pull_request]

permissions:
  contents: read
  checks: write

jobs:
  verify:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - name: Install minejudge
        env:
          MINEJUDGE_GIT: ${{ vars.MINEJUDGE_GIT }}
        run: rustup update stable && cargo install --locked --git "$MINEJUDGE_GIT"
      - run: minejudge verify cases --report verify.xml
      - name: Publish the report
        if: ${{ !cancelled() }}
        uses: mikepenz/action-junit-report@v5
        with:
          report_paths: verify.xml
