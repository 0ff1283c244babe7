"""Triton's PTX gives an inlined function's own lines, and names its callers only in comments."""

import re
from pathlib import Path


def at_users_lines(ptx: str, library: Path) -> str:
    """Charges the code of each function in `library` to the line that called it."""
    files = re.findall(r'^\s*\.file\s+(\d+) "(.*)"', ptx, re.MULTILINE)
    library_numbers = {number for number, path in files if Path(path).is_relative_to(library)}
    users_numbers = {Path(path).name: number for number, path in files if number not in library_numbers}

    def at_caller(place: re.Match[str]) -> str:
        callers = re.findall(r"@\[ (.+?):(\d+)", place[2]) if place[1] in library_numbers else []
        return next((f".loc {users_numbers[name]} {line} 0" for name, line in callers if name in users_numbers),
                    place[0])

    return re.sub(r"\.loc\s+(\d+)(.*)", at_caller, ptx)
