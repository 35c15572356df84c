"""The seed of the concealed inputs. One that anybody could know must never reach Gradescope."""

import os
import secrets
from contextlib import suppress
from pathlib import Path

import platformdirs

from autograder.errors import StaffError
from autograder.files import ENGINE


def is_public(seed: str) -> bool:
    """Whether it is left out, or is one that the bundled or the starter course comes with."""
    return seed.strip() in ("", "0", "SECRET") or seed.startswith("change this")


def new_seed() -> str:
    return f"{secrets.randbits(128):032x}"


def path_for(root: Path) -> Path:
    """Where a drawn seed is kept. An installed course's folder is not the user's to write in."""
    folder = platformdirs.user_data_path("autograder") if root.is_relative_to(ENGINE) else root
    return folder / "secret_seed.txt"


def in_force(root: Path, configured: str) -> str:
    """course.toml's seed if that is private, or else the drawn one, if there is one."""
    if not is_public(configured) or not (path := path_for(root)).exists():
        return configured
    if is_public(drawn := path.read_text("utf-8-sig").strip()):
        raise StaffError(f"{path} has lost its seed; restore it, or remove it to draw a new one")
    return drawn


def draw_and_keep(root: Path) -> None:
    path, seed = path_for(root), new_seed()
    draft = path.with_name(f".{new_seed()}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_text(seed + "\n")
        with suppress(FileExistsError):  # another command has just drawn one, which stands
            os.link(draft, path)
        draft.unlink()
    except OSError as error:
        raise StaffError(
            f"cannot keep a private seed in {path} ({error.strerror}); set `secret_seed` in "
            "course.toml"
        ) from error
