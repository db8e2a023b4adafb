"""Checks the rows that table.c printed against each other and against glibc's prototypes."""

import collections
import json
import pathlib
import re
import subprocess
import sys

HEADERS = """arpa/inet assert complex ctype dirent dlfcn err error execinfo fcntl fenv fnmatch ftw
getopt grp iconv ifaddrs inttypes langinfo libgen libintl link locale malloc math net/if netdb poll
pthread pwd regex sched semaphore setjmp signal spawn stdio stdio_ext stdlib string strings
sys/epoll sys/eventfd sys/file sys/inotify sys/ioctl sys/mman sys/msg sys/prctl sys/random
sys/resource sys/sem sys/sendfile sys/shm sys/signalfd sys/socket sys/stat sys/statfs sys/statvfs
sys/sysinfo sys/time sys/timerfd sys/times sys/uio sys/utsname sys/wait sys/xattr syslog termios
threads time uchar ucontext unistd utime wchar wctype""".split()
INCLUDES = "".join(f"#include <{header}.h>\n" for header in HEADERS)
FLAGS = ["-xc", "-", "-fsyntax-only", "-O1", "-D_GNU_SOURCE", "-D_FORTIFY_SOURCE=2", "-w"]

# Pointers to const that are compared, kept or handed on, but not read.
NOT_READ = {("pthread_setspecific", 1), ("dladdr", 0), ("regerror", 1)}
NOT_READ |= {("towctrans", 1), ("towctrans_l", 1)}
NOT_READ |= {("mlock", 0), ("mlock2", 0), ("munlock", 0)}
# Rows that cover only the start of a structure, or an array of them.
OTHER_SIZE = """gmtime_r localtime_r waitid pipe pipe2 socketpair utimes lutimes futimes futimens
utimensat erand48 nrand48 jrand48 seed48 lcong48 epoll_wait epoll_pwait epoll_pwait2""".split()
SLOTS, MAX_SYMBOL = 4096, 47  # As in lookup.c.
BITS = 1  # CTX_EXTENT_BITS

Effect = collections.namedtuple("Effect", "operation at other count extra extent size")


def read_rows(path):
    for line in pathlib.Path(path).read_text(encoding="utf-8").splitlines():
        symbols, *parts = line.split("|")
        effects = [Effect(name, *map(int, rest)) for name, *rest in map(str.split, parts)]
        yield from ((symbol, effects) for symbol in symbols.split())


def read_prototypes(clang):
    command = [clang, *FLAGS, "-Xclang", "-ast-dump=json"]
    tree = subprocess.run(command, input=INCLUDES, text=True, stdout=subprocess.PIPE, check=True)
    return {
        node["name"]: [
            inner["type"].get("desugaredQualType", inner["type"]["qualType"])
            for inner in node.get("inner", [])
            if inner["kind"] == "ParmVarDecl"
        ]
        for node in json.loads(tree.stdout)["inner"]
        if node["kind"] == "FunctionDecl" and not node.get("isImplicit")
    }


def is_pointer(parameter):
    return "*" in parameter or "SOCKADDR_ARG" in parameter or "va_list" in parameter


def check_operands(symbol, effects, parameters):
    pointers = {operand - 1 for e in effects for operand in (e.at, e.other) if operand}
    others = {operand - 1 for e in effects for operand in (e.count, e.extra) if operand}
    objects = {e.size for e in effects if e.operation == "object"}
    if max(pointers | others, default=-1) >= len(parameters):
        yield f"{symbol} has only {len(parameters)} parameters"
        return
    for index, parameter in enumerate(parameters):
        if index in pointers and not is_pointer(parameter):
            yield f"{symbol}: parameter {index} is no pointer"
        if is_pointer(parameter) and any(e.count == index + 1 for e in effects):
            yield f"{symbol}: parameter {index} is no count"
        is_input = re.search(r"const [\w ]+\*|\*const \*|CONST_SOCKADDR", parameter)
        if is_input and "(" not in parameter and index not in pointers | objects:
            if (symbol, index) not in NOT_READ:
                yield f"{symbol} does not read parameter {index}, {parameter}"


def size_assertions(symbol, effects, parameters):
    for effect in effects:
        if effect.operation in ("load", "try_load", "take", "try_take", "store"):
            parameter = parameters[effect.at - 1]
            untyped = re.search(r"\bvoid \*(restrict)?$|SOCKADDR_ARG", parameter)
            in_bytes = effect.size == 1 and effect.count
            if not (untyped or in_bytes or effect.extent == BITS or symbol in OTHER_SIZE):
                yield f'_Static_assert(sizeof *({parameter})0 == {effect.size}, "{symbol}");\n'


def main():
    rows_path, definitions, clang = sys.argv[1:]
    rows, prototypes = list(read_rows(rows_path)), read_prototypes(clang)
    counts = collections.Counter(symbol for symbol, _ in rows)
    failures = [f"{symbol} has {count} rows" for symbol, count in counts.items() if count > 1]
    failures += [f"{symbol} is too long" for symbol in counts if len(symbol) > MAX_SYMBOL]
    if len(rows) > SLOTS * 3 // 4:
        failures.append("the index needs more slots")

    for path in pathlib.Path(definitions).iterdir():
        text = path.read_text(encoding="utf-8")
        for found in re.findall(r"\.size\b|ONE\(\d+\)|char\[\d+\]", text):
            failures.append(f"{path.name}: {found} is not the size of a named type")
        for own, other, same in re.findall(r"OWN\((\w+)\)|AS\(\w+, (\w+)\)|SAME\((\w+)\)", text):
            row = other or same or f"sys:{own}"
            if row not in counts and {own, other, same}.isdisjoint({"name", "other"}):
                failures.append(f"{path.name}: there is no row for {row}")

    declared = [(name, effects, prototypes[name]) for name, effects in rows if name in prototypes]
    if len(declared) < len(rows) * 3 // 4:
        failures.append(f"the headers declare only {len(declared)} of {len(rows)} symbols")
    failures += [failure for row in declared for failure in check_operands(*row)]
    if failures:
        sys.exit("\n".join(failures))
    sizes = "".join(assertion for row in declared for assertion in size_assertions(*row))
    sys.exit(subprocess.run([clang, *FLAGS], input=INCLUDES + sizes, text=True).returncode)


if __name__ == "__main__":
    main()
