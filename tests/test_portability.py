"""What only Linux has stays in the kit's platform.c and in sql2sqlx-platform.cmake."""

import re

from harness import REPOSITORY

ONLY_LINUX = re.compile(
    r"\b(sched_getaffinity|secure_getenv|memrchr|rawmemchr|mempcpy|strchrnul|gettid|sendfile|mremap"
    r"|pipe2|prctl|qsort_r|MADV_HUGEPAGE|SOCK_CLOEXEC|MSG_NOSIGNAL)\b|LINKER:|-Wl,|\$ORIGIN|\"/proc/"
)


def test_one_place_holds_what_only_linux_has():
    files = [
        path
        for folder in ("core", "plugins", "sdk", "packaging")
        for pattern in ("*.[ch]", "*.cmake", "CMakeLists.txt", "*.in")
        for path in (REPOSITORY / folder).rglob(pattern)
        if "node_modules" not in path.parts
    ]
    assert sorted(path.name for path in files if ONLY_LINUX.search(path.read_text())) == [
        "platform.c",
        "sql2sqlx-platform.cmake",
    ]
