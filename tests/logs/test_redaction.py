import pytest

from kb.logs.redaction import redact


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("export HF_TOKEN=hf_abcdefghijklmnopqrstuvwx", "abcdefgh"),
        ("using hf_abcdefghijklmnopqrstuvwx now", "abcdefgh"),
        ('{"api_key": "s3cr3t value"}', "value"),
        ('{\\"password\\": \\"s3cr3t\\"}', "s3cr3t"),
        ("vllm serve --api-key s3cr3t --port 8000", "s3cr3t"),
        ("args: {'api_key': ['s3cr3t']}", "s3cr3t"),
        ("AWS_SECRET_ACCESS_KEY = s3cr3t/x+y", "s3cr3t"),
        ("Authorization: Basic czNjcjN0", "czNjcjN0"),
        ("curl -H 'Authorization: Bearer s3cr3t.s3cr3t'", "s3cr3t"),
        ("curl -u ada:s3cr3t https://example.org", "s3cr3t"),
        ("docker login -u ada -p s3cr3t example.org", "s3cr3t"),
        ("proxy http://ada:s3cr3t@proxy.example.org:8080", "s3cr3t"),
        ("GET /x?access_token=s3cr3t&page=2", "s3cr3t"),
        ("登录失败，密码：s3cr3t，请重试", "s3cr3t"),
        ("数据库密码是s3cr3t", "s3cr3t"),
        ("my password is s3cr3t", "s3cr3t"),
        ("-----BEGIN RSA PRIVATE KEY-----\nMIIs3cr3t\n-----END RSA PRIVATE KEY-----", "s3cr3t"),
        ("联系ada.l@example.org处理", "ada.l"),
        ("peer 10.20.30.40:29500 closed", "10.20.30"),
        ("节点10.20.30.40超时", "10.20.30"),
        ("connect to 8.1.2.3 failed", "8.1.2.3"),
        ("listening on [2001:db8::8a2e:7334]:80", "8a2e"),
        ('File "/home/ada/train.py"', "ada"),
        ("C:\\Users\\Ada Lovelace\\x.py", "Lovelace"),
        ("ada@node7:~/work$ ls", "ada"),
    ],
)
def test_a_secret_or_personal_detail_is_removed(text, secret):
    assert secret not in redact(text)


@pytest.mark.parametrize(
    "text",
    [
        "firmware 7.1.0.5.220 and driver 24.1.0.3",
        "CANN版本：7.0.1.1, Ascend-cann-toolkit_7.0.1.1_linux-aarch64.run",
        "/usr/local/Ascend/ascend-toolkit/7.0.1.1/opp",
        "| npu-smi 24.1.0.3      Version: 24.1.0.3 |",
        "nvidia-cublas-cu12==12.1.3.1, libnppif.so.11.6.3.9",
        "aten::add at 10:11:12 on 0000:C1:00.0, error code is 507035",
        "eos_token='</s>', max_tokens=512, tokenizer=Qwen, use_auth_token=True",
        "SyntaxError: Unexpected token: else; the token is invalid",
        "Uvicorn running on http://127.0.0.1:8000",
    ],
)
def test_versions_codes_and_settings_stay(text):
    assert redact(text) == text
