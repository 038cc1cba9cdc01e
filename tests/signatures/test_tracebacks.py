import pytest

from kb.matching import match_log
from kb.signatures import extract_signature

STACK = """Traceback (most recent call last):
  File "/work/train.py", line 9, in <module>
    main()
  File "/work/train.py", line 5, in main
    item = fetch(source)
           ^^^^^^^^^^^^^
"""
CALLED = "subprocess.CalledProcessError: Command '['make']' returned non-zero exit status 2."
ENDINGS = [
    CALLED,
    "subprocess.CalledProcessError: Command '['./run']' died with <Signals.SIGKILL: 9>.",
    "KeyError: 132",
    "KeyError: 'error'",
    "IndexError: 0",
    "Exception",
    "PIL.UnidentifiedImageError: cannot identify image file 'a.png'",
    "StopIteration",
    "_queue.Empty",
    "socket.timeout: timed out",
    "SystemExit: 2",
    "KeyboardInterrupt",
    "asyncio.exceptions.CancelledError",
    "zipfile.BadZipFile: File is not a zip file",
    "main.<locals>.Halt: 7",
]
LAYOUTS = {
    "plain": lambda line: line,
    "rank": lambda line: f"[rank3]: {line}",
    "vllm": lambda line: f"(Worker pid=7) ERROR 03-02 10:11:12 [core.py:700] {line}",
    "unindented": str.strip,
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("ending", ENDINGS)
def test_a_tracebacks_last_line_is_the_cause_whatever_its_name(ending, layout):
    lines = f"step 1\n{STACK}{ending}\nbye".splitlines()

    cause = extract_signature("\n".join(map(LAYOUTS[layout], lines))).cause

    assert (cause.line, cause.text) == (8, ending)


@pytest.mark.parametrize("ending", [CALLED, "KeyError: 132", "StopIteration"])
def test_the_matcher_names_it_too(db, ending):
    assert match_log(STACK + ending).signature.cause.text == ending


def test_a_plain_name_counts_where_it_is_raised():
    log = '  File "a.py", line 2, in f\n    raise Halt(3)\nHalt: 3'

    assert extract_signature(log).cause.text == "Halt: 3"


@pytest.mark.parametrize("after", ["Epoch: 3", "Done", "train.py", "loading the next shard"])
def test_what_follows_a_printed_stack_is_no_exception(after):
    assert extract_signature(STACK + after).cause is None


def test_it_is_counted_once_for_each_rank():
    lines = f"{STACK}StopIteration".splitlines()
    log = "\n".join(f"[rank{rank}]: {line}" for rank in (2, 0, 1) for line in lines)

    cause = extract_signature(log).cause

    assert (cause.count, cause.ranks) == (3, (2, 0, 1))


@pytest.mark.parametrize(
    ("log", "cause"),
    [
        (f"sh: 1: cmake: not found\n{STACK}{CALLED}", "sh: 1: cmake: not found"),
        (f"{STACK}_queue.Empty\n\n{STACK}ValueError: bad tile size", "ValueError: bad tile size"),
        (f"{STACK}ValueError: bad tile size\n\n{STACK}SystemExit: 1", "ValueError: bad tile size"),
    ],
)
def test_anything_more_specific_is_the_cause_instead(log, cause):
    assert extract_signature(log).cause.text == cause


@pytest.mark.parametrize(
    "ending",
    [
        "torch.distributed.elastic.multiprocessing.errors.ChildFailedError: ",
        "torch.distributed.elastic.multiprocessing.errors.ChildFailedError",
        "RuntimeError: Engine core initialization failed. See root cause above.",
    ],
)
def test_a_launchers_own_exception_names_no_cause(ending):
    signature = extract_signature(STACK + ending)

    assert (signature.cause, signature.errors[-1].role) == (None, "wrapper")


@pytest.mark.parametrize(
    "line",
    [
        "Segmentation fault (core dumped)",
        "Killed",
        "Bus error",
        "Floating point exception (core dumped)",
        "段错误 (核心已转储)",
        "已杀死",
    ],
)
def test_a_shells_report_of_a_signal_is_an_error(line):
    assert extract_signature(f"step 1\n{line}").cause.text == line
