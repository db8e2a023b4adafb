"""The ways in which a program is built and run."""

from dataclasses import dataclass, replace

# Callgrind cannot read DWARF 5, and TSan does not intercept _longjmp. Every build gets both flags,
# so that builds differ only by their sanitizer.
COMMON_FLAGS = ("-O2", "-g", "-gdwarf-4", "-D_longjmp=longjmp")


@dataclass(frozen=True)
class Build:
    name: str
    flags: tuple[str, ...] = ()

    @property
    def uses_ctxsan(self) -> bool:
        return "-fsanitize=ctx" in self.flags


@dataclass(frozen=True)
class Setup:
    name: str
    title: str
    build: Build
    options: str = ""
    scale: int = 1
    launcher: tuple[str, ...] = ()
    once: bool = False  # Too slow to repeat.
    timed: bool = True
    only: tuple[str, ...] = ()  # The workloads that it is for, if not all.
    reference: "Setup | None" = None  # A native run, if the launcher changes what is printed.

    @property
    def native(self) -> "Setup":
        """The run whose output and cost this one's are compared with."""
        if self.build == PLAIN and self.launcher == ONE_XZ_THREAD:
            return self
        return self.reference or (NATIVE if self.scale == 1 else LONG_NATIVE)


def _only(analysis: str) -> Build:
    return Build(analysis, ("-fsanitize=ctx", f"-fsanitize-ctx-analyses={analysis}"))


PLAIN = Build("native")
DEFAULT = Build("default", ("-fsanitize=ctx",))
# Analyses that need the same hooks share a build.
FOR_CLIENTS, FOR_OPERATIONS = _only("cache"), _only("redundant-compute")

NATIVE = Setup("native", "Native", PLAIN)
ASAN = Setup("asan", "ASan", Build("asan", ("-fsanitize=address",)))
TSAN = Setup("tsan", "TSan", Build("tsan", ("-fsanitize=thread",)))
EXACT = Setup("exact", "CtxSan", DEFAULT)
DEAD_STORE = Setup("dead-store", "dead-store", _only("dead-store"))
CALLS = Setup("calls", "calls", _only("calls"))
OBJECTS = Setup("objects", "objects", DEFAULT, "analyses=objects")
SCOPE = Setup("scope", "scope", _only("scope"))
SAMPLED = Setup("sampled", "sample=100", DEFAULT, "sample=100")
STOPPED = Setup("stopped", "start=0", DEFAULT, "start=0")
CALLGRIND = Setup(
    "callgrind",
    "Callgrind",
    PLAIN,
    launcher=("valgrind", "--tool=callgrind", "--callgrind-out-file=callgrind.out"),
    once=True,
)
LONG_NATIVE = Setup("long-native", "Native at scale 10", PLAIN, scale=10, once=True)
LONG_EXACT = Setup("long-exact", "CtxSan at scale 10", DEFAULT, scale=10, once=True)
LONG_SAMPLED = Setup(
    "long-sampled", "sample=100 at scale 10", DEFAULT, "sample=100", 10, once=True, timed=False
)

CLIENTS = tuple(
    Setup(name, name, FOR_CLIENTS, f"analyses={name}")
    for name in ("footprint", "zero-bytes", "spatial-load")
)
COMPUTATION = tuple(
    Setup(name, name, FOR_OPERATIONS, f"analyses={name}")
    for name in ("redundant-value", "redundant-compute")
)
RACE = Setup("race", "race", FOR_CLIENTS, "analyses=race")

PAGE = Setup("page", "HTML page", DEFAULT, once=True)
REPORT = Setup("report", "report", DEFAULT, "recursion=keep:top=0", once=True)
MERGE = Setup("merge", "merge", DEFAULT, timed=False, only=("svm",))

PERF_FILE = "perf.data"
PERF = Setup("perf", "perf", PLAIN, once=True, launcher=(
    "perf", "record", "--quiet", "--event=cpu-clock", "--freq=10000", f"--output={PERF_FILE}"))
TIME = Setup("time", "time", DEFAULT, once=True)

# The simulators get one geometry, whatever the machine has.
CACHEGRIND_FILE = "cachegrind.out"
_GEOMETRY = ("--cache-sim=yes", "--I1=32768,8,64", "--D1=32768,8,64", "--LL=1048576,16,64")
CACHE = Setup("cache", "cache", FOR_CLIENTS, "cache=32K/8,1M/16:cache_line=64")
OWN_CACHE = Setup("own-cache", "cache as on this machine", CACHE.build, once=True)
REUSE = Setup("reuse", "reuse", FOR_CLIENTS, "analyses=reuse")
BRANCH = Setup("branch", "branch", _only("branch"))
CALLGRIND_CACHE = replace(
    CALLGRIND,
    name="callgrind-cache",
    title="callgrind --cache-sim=yes",
    launcher=(*CALLGRIND.launcher, *_GEOMETRY),
)
CACHEGRIND = Setup(
    "cachegrind",
    "Cachegrind",
    PLAIN,
    launcher=("valgrind", "--tool=cachegrind", f"--cachegrind-out-file={CACHEGRIND_FILE}",
              *_GEOMETRY),
    timed=False,
    only=("bzip2", "svm"),
)
# Cachegrind has one cache for all threads, so xz is compared with one. Its last -T counts.
ONE_XZ_THREAD = ("sh", "-c", 'exec "$@" -T1', "sh")
XZ_NATIVE = Setup("xz-native", "Native, one thread", PLAIN, launcher=ONE_XZ_THREAD, once=True,
                  only=("xz",))
XZ_CACHES = tuple(
    replace(each, name=f"xz-{each.name}", launcher=(*ONE_XZ_THREAD, *each.launcher), timed=False,
            only=XZ_NATIVE.only, reference=XZ_NATIVE)
    for each in (CACHEGRIND, CACHE)
)
# The others have too little code to miss.
ICACHE = Setup("icache", "icache", _only("icache"), "icache=32K/8", only=("lua", "sqlite"))
CACHEGRIND_I1 = replace(CACHEGRIND, name="cachegrind-i1", timed=True, once=True, only=ICACHE.only)
MACHINE = (CACHE, REUSE, BRANCH, CALLGRIND_CACHE, CACHEGRIND, XZ_NATIVE, *XZ_CACHES, ICACHE,
           CACHEGRIND_I1)

TRACE = Setup("trace", "trace", _only("trace"), f"{CACHE.options}:max_trace=4096")
REPLAY = replace(TRACE, name="replay", title="dice chunks", timed=False)
CONFIRM = replace(TRACE, name="confirm", title="dice splice --build", timed=False)

OTHERS = (OBJECTS, SCOPE, *CLIENTS, *COMPUTATION, RACE, TRACE)
BASELINES = (NATIVE, ASAN, TSAN)
COLUMNS = (*BASELINES, EXACT, DEAD_STORE, CALLS, SAMPLED, STOPPED, CALLGRIND)
# In the order of running: a native run comes before those that are compared with it.
SETUPS = (
    *COLUMNS,
    OBJECTS,
    SCOPE,
    LONG_NATIVE,
    LONG_EXACT,
    LONG_SAMPLED,
    *CLIENTS,
    *COMPUTATION,
    RACE,
    PAGE,
    MERGE,
    PERF,
    TIME,
    *MACHINE,
    TRACE,
    REPLAY,
)
