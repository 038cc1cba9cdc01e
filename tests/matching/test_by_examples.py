import pytest

from kb.matching import match_log
from tests.damage import DAMAGE

MISSING = "ImportError: {}: cannot open shared object file: No such file or directory"
WRAPPERS = """
[ERROR] 2026-03-02-10:11:12 (PID:7, Device:0, RankID:-1) ERR99999 UNKNOWN application exception
RuntimeError: Failed to load the backend extension: torch_npu. You can disable extension auto-loading with TORCH_DEVICE_BACKEND_AUTOLOAD=0.
RuntimeError: Engine core initialization failed. See root cause above. Failed core proc(s): {}"""
TARGET = (
    "RuntimeError: Unsupported device target {}. This process only supports one of the ['CPU']."
)
DTYPE = "EZ1001: self not implemented for {}, should be in dtype support list [{},DT_FLOAT]."
BOUND = (
    "{}: Failed to enable listening, as address and port have already been bound by a peer socket."
)
PADDLE = (
    "0   paddle::do_{}()\nFatalError: `Segmentation fault` is detected by the operating system."
)
CRASH = 'Fatal Python error: Segmentation fault\n\n  File "/srv/lib/{0}.py", line 7 in do_{0}'


@pytest.mark.parametrize("damage", DAMAGE)
def test_another_run_of_the_example_is_sure(make_case, damage):
    make_case("libatb.so is not found", logs=[MISSING.format("libatb.so")])

    assert match_log(DAMAGE[damage](MISSING.format("/opt/libatb.so") + WRAPPERS)).verdict == "match"


@pytest.mark.parametrize(
    ("title", "example", "look_alike"),
    [
        ("libatb.so is not found", MISSING.format("libatb.so"), MISSING.format("libhccl.so")),
        ("The import fails", MISSING.format("libatb.so"), MISSING.format("libhccl.so")),
        ("导入失败", MISSING.format("libatb.so"), "ImportError: libatb.so: undefined symbol: f"),
        ("MindSpore rejects target Ascend", TARGET.format("Ascend"), TARGET.format("GPU")),
        (
            "ACL error 500001",
            "OSError: ACL error, code is 500001",
            "OSError: ACL error, code is 500002",
        ),
        (
            "The device runs out of memory",
            "RuntimeError: NPU out of memory. Tried to allocate 2 GiB",
            "RuntimeError: CUDA out of memory. Tried to allocate 2 GiB",
        ),
        (
            "An operator lacks bfloat16",
            DTYPE.format("DT_BFLOAT16", "DT_DOUBLE"),
            DTYPE.format("DT_DOUBLE", "DT_BFLOAT16"),
        ),
        (
            "The driver cannot allocate memory",
            "EL0004: Failed to allocate memory.",
            "ImportError: libgomp.so.1: cannot allocate memory in static TLS block",
        ),
        (
            "An allocation asks for more than 1EB",
            "RuntimeError: NPU out of memory. Tried to allocate more than 1EB memory.",
            "RuntimeError: NPU out of memory. The block pool holds 22 MiB in reserve.",
        ),
        ("The listener is taken (EI0019)", BOUND.format("EI0019"), BOUND.format("EI0020")),
        ("Paddle crashes in do_tiling", PADDLE.format("tiling"), PADDLE.format("decode")),
        ("Segmentation fault in do_tiling", CRASH.format("tiling"), CRASH.format("decode")),
    ],
)
def test_the_same_sentence_about_another_thing_is_not_sure(make_case, title, example, look_alike):
    make_case(title, logs=[example + WRAPPERS])

    assert match_log(example).verdict == "match"
    assert match_log(look_alike + WRAPPERS).verdict != "match"


def test_wrappers_alone_match_nothing(make_case):
    make_case("libatb.so is not found", logs=[MISSING.format("libatb.so") + WRAPPERS])

    assert match_log(WRAPPERS).verdict == "none"


def test_a_name_that_the_case_leaves_open_is_a_parameter(make_case):
    line = "E19010: No parser is registered for Op [{0}_1, optype [ai.onnx::11::{0}]]."
    symptom = "Conversion stops at an operator such as GridSample."
    make_case(
        "ATC has no parser for an operator", symptom=symptom, logs=[line.format("GridSample")]
    )

    assert match_log(line.format("ScatterMax")).verdict == "match"


def test_a_second_example_shows_that_a_name_varies(make_case):
    line = "EC0010: Failed to import Python module [ModuleNotFoundError: No module named '{}'.]."
    case = make_case("CANN lacks a Python package", logs=[line.format("decorator")])
    assert match_log(line.format("sympy")).verdict != "match"

    case.logs.append({"text": line.format("attr")})
    case.save()

    assert match_log(line.format("sympy")).verdict == "match"


def test_a_second_example_adds_another_wording(make_case):
    old, new = (
        "EJ0003: Failed to bind the IP port.",
        "OSError: listening socket is held by a peer job",
    )
    make_case("HCCL cannot bind its port", logs=[old, new])

    assert [match_log(log).verdict for log in (old, new)] == ["match", "match"]


def test_a_code_in_the_title_finds_a_log_that_has_only_the_code(make_case):
    make_case("AI Core times out (507014)", logs=["EZ9999: kernel hangs, runtime result = 507014"])
    relayed = "RuntimeError: NPU function error: AclrtSynchronizeStream, error code is 507014"

    assert match_log(relayed).verdict == "match"
    assert match_log(f"EZ1001: The k-axis of the inputs differs.\n{relayed}").verdict == "possible"


def test_a_message_with_no_word_of_failure_is_found_in_a_long_log(make_case):
    line = "Only a single TORCH_LIBRARY can be used to register the namespace _C"
    make_case("Two packages register the TORCH_LIBRARY namespace _C", logs=[line])

    answer = match_log("step done\n" * 500 + line)

    assert (answer.verdict, answer.signature.cause.line) == ("match", 501)


def test_two_cases_that_fit_alike_are_both_only_possible(make_case):
    for slug in ("one", "other"):
        make_case("libatb.so is not found", slug=slug, logs=[MISSING.format("libatb.so")])

    answer = match_log(MISSING.format("libatb.so"))

    assert [match.confidence for match in answer.matches] == ["possible", "possible"]


def test_a_case_with_neither_signature_nor_logs_is_never_matched(make_case):
    make_case(
        "libatb.so cannot open shared object file", symptom=f"`{MISSING.format('libatb.so')}`"
    )

    assert match_log(MISSING.format("libatb.so")).verdict == "none"


@pytest.mark.parametrize(
    ("title", "symptom", "example", "other_report"),
    [
        (
            "Daemons do not start (TsdOpen failed, E39005, E39006)",
            "",
            "E39005: The device daemon process did not start.\nTsdOpen failed. devId=0[FUNC:Open]",
            "TsdOpen failed. devId=4[FUNC:Open]",
        ),
        (
            "Conv3DBackpropFilter rejects its input",
            "",
            "E69999: op[Conv3DBackpropFilter3], illegal format of x.",
            "E69999: op[Conv3DBackpropFilter12], illegal format of x.",
        ),
        (
            "Workers run out of shared memory",
            "One of them says `unable to reserve shared segment torch_…`.",
            "RuntimeError: unable to reserve shared segment torch_31_95",
            "RuntimeError: unable to reserve shared segment torch_7_1204",
        ),
        (
            "A stream is not in the current context (107003)",
            "",
            "RuntimeError: copy failed, ret = 107003, stream is not in current context",
            "EE9999: copy failed, stream is not in current context, stream_id=2.\n"
            "destroy stream failed, runtime result = 107003[FUNC:Report]",
        ),
        (
            "No memory is left for the cache blocks",
            "",
            "ValueError: No available memory for the cache blocks. Try a larger share.",
            '  File "kv.py", line 9, in check\n'
            '    raise ValueError("No available memory for the cache blocks. "',
        ),
    ],
)
def test_another_report_of_the_failure_is_sure(make_case, title, symptom, example, other_report):
    make_case(title, symptom=symptom, logs=[example])

    assert match_log(other_report).verdict == "match"


def test_a_few_words_strewn_over_another_message_are_no_likeness(make_case):
    error = "TypeError: 'function' object is not subscriptable"
    make_case("A kernel launch fails: 'function' object is not subscriptable", logs=[error])
    log = "RuntimeError: NPU function error: call aclnnInplaceZero failed, error code is 561103"

    assert match_log(log).verdict == "none"


def test_a_listing_of_source_is_no_sighting_of_its_message(make_case):
    make_case("No cache blocks", logs=["ValueError: No available memory for the cache blocks."])
    listing = '     55     raise ValueError("No available memory for the cache blocks.")'

    assert match_log(listing).verdict == "none"


def test_a_paste_that_ends_in_mid_word_is_still_sure(make_case):
    error = "Exception: Current loss scale already at minimum - cannot decrease scale anymore."
    make_case("DeepSpeed stops with Current loss scale already at minimum", logs=[error])

    assert match_log(error.partition("ase scale any")[0]).verdict == "match"
