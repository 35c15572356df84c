"""autograder new"""

import secrets
from argparse import Namespace

from autograder.files import ENGINE, files_under, write_folder


def run(arguments: Namespace) -> int:
    files = files_under(ENGINE / "ship" / "starter")
    files["course.toml"] = files["course.toml"].replace(b"SECRET", secrets.token_hex(16).encode())
    write_folder(arguments.folder, files)
    print(f"Made a course in {arguments.folder}. Try: autograder audit --course {arguments.folder}")
    return 0
