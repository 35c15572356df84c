"""autograder batch"""

from argparse import Namespace
from contextlib import AbstractContextManager

from autograder.batch.adjustments import COLUMNS, read_adjustments
from autograder.batch.executors import Executor, on_this_machine
from autograder.batch.roster import read_roster
from autograder.batch.run import Run
from autograder.batch.stored import Summary
from autograder.batch.tables import Tables
from autograder.commands.common import options_from
from autograder.course.config import Course, load_course
from autograder.errors import StaffError
from autograder.files import digest, write_whole
from autograder.grading.schedule import usable_cores
from autograder.report.wording import printable
from autograder.ship.package import package_files, package_zip


def run(arguments: Namespace) -> int:
    course, output = load_course(options_from(arguments)), arguments.output
    if output.resolve() == arguments.submissions.resolve():
        raise StaffError("the output folder must not be the folder of submissions")
    roster = read_roster(arguments.submissions, output)
    adjustments = arguments.adjustments or output / "adjustments.csv"
    if not arguments.adjustments and not adjustments.exists():
        write_whole(adjustments, ",".join(COLUMNS) + "\n")
    if (
        course.assignment.late is not None
        and not course.assignment.due
        and any(each.submitted for each in roster)
    ):
        print(f"course.toml gives {course.assignment.name} no `due`, so nothing counts as late.")

    course_digest = digest(*(part for item in package_files(course).items() for part in item))
    done = Run(
        roster, read_adjustments(adjustments, roster), output, course_digest, course.is_suite
    )
    with _executor(arguments, course) as executor:
        done.grade_all(executor)

    faults = set(done.failed)

    def summary(name: str) -> Summary | None:
        found = None if name in done.failed else Summary.read(output / name)
        faults.update([name] if found and found.grader_fault else [])
        return found

    tables = Tables(course.assignment.title, ((each, summary(each.name)) for each in roster))
    tables.write(output, arguments.canvas)
    for line in sorted(done.moved):
        print(printable(line))
    print(
        f"Graded {done.graded}, of which {len(done.moved)} moved; {done.unchanged} were up to date."
    )
    print(f"See {output / 'grades.csv'} and {output / 'index.html'}.")
    if faults:
        raise StaffError(
            printable(
                f"the grader itself failed on {len(faults)}, such as {min(faults)}; see "
                "their reports"
            )
        )
    return 0


def _executor(arguments: Namespace, course: Course) -> AbstractContextManager[Executor]:
    isolate = not arguments.no_isolation
    if not arguments.scheduler:
        secrets = list(
            filter(None, [course.root, course.data, arguments.submissions, arguments.output])
        )
        return on_this_machine(
            options_from(arguments), secrets, isolate, arguments.jobs or usable_cores()
        )
    try:
        from autograder.batch.cluster import on_a_cluster
    except ImportError as error:
        raise StaffError("--scheduler needs Dask: install the `cluster` extra") from error
    return on_a_cluster(arguments.scheduler, package_zip(course), isolate)
