"""Runs cases of CPython's own tests. Usage: RESULTS.json NAME..., where NAME is a module or a case.

The results map each case to its outcome and the reason for it.
"""

import json
import socket
import sys
import unittest


def cases_in(suite):
    for each in suite:
        yield from cases_in(each) if isinstance(each, unittest.TestSuite) else [each]


def main(results, *names):
    from test import support

    support.use_resources, support.verbose = [], 0
    # The sandbox refuses these families. Without the constants their cases skip themselves.
    del socket.IOCTL_VM_SOCKETS_GET_LOCAL_CID
    for name in ("AF_ALG", "AF_BLUETOOTH", "AF_QIPCRTR", "AF_TIPC", "PF_CAN", "PF_RDS"):
        vars(socket).pop(name, None)
    suite = unittest.defaultTestLoader.loadTestsFromNames(names)
    outcomes = {case.id(): ("pass", "") for case in cases_in(suite)}
    result = unittest.TestResult()
    suite.run(result)
    for outcome, cases in (("skip", result.skipped), ("fail", result.failures + result.errors)):
        for case, reason in cases:
            outcomes[getattr(case, "test_case", case).id()] = (outcome, reason)
    with open(results, "w") as file:
        json.dump(outcomes, file)


if __name__ == "__main__":
    main(*sys.argv[1:])
