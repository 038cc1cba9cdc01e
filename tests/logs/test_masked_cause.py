import pytest

from kb.signatures import extract_signature


@pytest.mark.parametrize(
    ("log", "value"),
    [
        ('{"password": "hunter", "error": "login failed"}', "hunter"),
        ("RuntimeError: login failed, owner=ada", "ada"),
        ("RuntimeError: login failed, owner = [ada, bob]", "bob"),
        ("RuntimeError: login failed, owner: Ada Lovelace, retrying", "Lovelace"),
        ("RuntimeError: owner: ada was not found", "ada"),
        ("RuntimeError: access denied for user ada", "ada"),
        ("ValueError: invalid literal for int() with base 10: 'merger plan'", "merger"),
        ('ValueError: cannot parse "apollo', "apollo"),
        ("OSError: cannot open /data/apollo/salaries.db for reading", "salaries"),
        ("OSError: cannot open C:\\apollo\\plan", "plan"),
        ("OSError: cannot open obs://apollo/x", "apollo"),
        ("OSError: salaries.csv is missing", "salaries"),
        ("OSError: apollo.corp.example.com is unreachable", "apollo"),
        ("OSError: apollo:29500 is unreachable", "apollo"),
        ("OSError: lost apollo-gpu-12, timed out", "apollo"),
        ("OSError: failed to connect to apollo", "apollo"),
        ("OSError: peer 10.20.30.47.29500 is unreachable", "29500"),
        ("[ERROR] HCCL(1,python): create link failed, tag[apollo]", "apollo"),
        ("RuntimeError: 登录失败，用户：张三，请重试", "张三"),
    ],
)
def test_no_value_is_stored(log, value):
    masked = extract_signature(log).masked_cause

    assert "*" in masked
    assert value not in masked


@pytest.mark.parametrize(
    "line",
    [
        "ModuleNotFoundError: No module named 'foo'",
        "ImportError: cannot import name 'AdamW' from 'transformers'",
        "AttributeError: 'NoneType' object has no attribute 'shape'",
        "TypeError: forward() got an unexpected keyword argument 'cache_position'",
        "KeyError: 'qwen3'",
        "ImportError: libhccl.so: cannot open shared object file: No such file or directory",
        "RuntimeError: launch failed, error code: 507035",
        "RuntimeError: 初始化失败：驱动不存在",
    ],
)
def test_what_names_the_failure_stays(line):
    assert extract_signature(line).masked_cause == line


def test_a_secret_that_was_named_far_above_is_masked_in_the_cause():
    log = "db_password=Xy7kLm\na\nb\nc\nLoginError: Xy7kLm is not accepted by Conv2D"
    assert extract_signature(log).masked_cause == "LoginError: * is not accepted by Conv2D"
