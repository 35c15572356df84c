"""autograder check: the student's self-check."""

from argparse import Namespace
from pathlib import Path

from autograder.commands.common import bundle_for_check
from autograder.course.settings import SELF_CHECK
from autograder.grading.grader import Grader
from autograder.sandbox.host import Sandbox

UPLOAD = "submission.zip"


def run(arguments: Namespace) -> int:
    handouts = (folder / SELF_CHECK for folder in (arguments.folder, Path()))
    own = next((folder for folder in handouts if (folder / "course.toml").is_file()), None)
    bundle = bundle_for_check(arguments, arguments.debug, course=arguments.course or own)
    isolate = not arguments.no_isolation
    # The code is the student's own. Isolation is only so that it behaves as it will when graded.
    sandbox = Sandbox(bundle.private_paths, isolate=isolate, optional=True)
    with Grader(bundle, isolate=isolate, visible_only=True, sandbox=sandbox) as grader:
        grader.warm_up()
        # Imported here, so that this process and the sandbox's load their libraries at once.
        from autograder.report.terminal import clear_screen, print_report
        from autograder.self_check import SelfCheck, saves

        self_check = SelfCheck(grader, arguments.folder)
        if arguments.debug:
            self_check.debug(arguments.debug)
            return 0
        if arguments.report is not None:
            return 0 if self_check.run_report_script(arguments.report) else 1
        for _ in saves(arguments.folder) if arguments.watch else [None]:
            result = self_check.run()
            if arguments.watch:
                clear_screen()
            print_report(result)
            if arguments.zip is not None:
                print(self_check.write_upload(Path(arguments.zip or arguments.folder / UPLOAD)))
            if arguments.watch:
                print("Watching for changes. Ctrl-C stops.", flush=True)
    return 0 if all(check.passed for check in result.checks) else 1
