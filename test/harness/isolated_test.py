"""The lit test format: bash, in an empty folder of the test's own, with a time limit."""

import shlex

import lit.formats
import lit.Test

TIMED_OUT = 124


class IsolatedTest(lit.formats.ShTest):
    def __init__(self, seconds):
        # lit's own limit needs psutil. Here the script runs itself again under timeout(1), which
        # also ends whatever the test started.
        limit = (
            '{ test -n "${CTXSAN_TEST_TIMED-}" || CTXSAN_TEST_TIMED=1 '
            f'exec timeout --kill-after=10 {shlex.quote(seconds)} bash "$0" </dev/null; }}'
        )
        # Files left by the last run could make a broken test pass.
        isolate = "rm -rf %t* && mkdir %t.cwd && cd %t.cwd"
        super().__init__(execute_external=True, preamble_commands=[limit, isolate])

    def execute(self, test, lit_config):
        result = super().execute(test, lit_config)
        if result.code == lit.Test.FAIL and result.output.startswith(f"Exit Code: {TIMED_OUT}\n"):
            result.code = lit.Test.TIMEOUT
        return result
