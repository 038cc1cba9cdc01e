"""Each sample is a format, with the versions that it must give and no others."""

import json
import re

import pytest

from kb.versions import Statement, read_environment
from kb.versions.reader import all_formats

NPU_SMI = """\
| npu-smi 24.1.rc1.2               Version: 24.1.rc2                  |
+---------------------------+---------------+-------------------------+
| NPU   Name                | Health        | Power(W)    Temp(C)     |
+===========================+===============+=========================+
| 0     {}               | OK            | 91.0        40          |"""

STATED = [
    ("我用的是8.0.RC2版本的CANN和2.1.0的torch", "cann=8.0.RC2 torch=2.1.0"),
    ("装了v0.9.1版的 vllm-ascend", "vllm_ascend=0.9.1"),
    ("torch & torch-npu==2.5.1", "torch=2.5.1 torch_npu=2.5.1"),
    ("* **NPU Driver Version (from `npu-smi info`):** `24.1.rc3`", "driver=24.1.rc3"),
    ("【CANN】：7.5.T11.0.B081:8.0.RC3.alpha003", "cann=8.0.RC3.alpha003"),
    ("using the image lmsysorg/sglang:main-cann8.2.rc1-a3", "cann=8.2.rc1"),
    (NPU_SMI.format("910B4"), "driver=24.1.rc2 chip=910B4 chip_family=a2"),
    (NPU_SMI.format("910B"), "driver=24.1.rc2 chip=910B chip_family=910"),
    (NPU_SMI.format("910ProB"), "driver=24.1.rc2 chip=910ProB chip_family=910"),
    (NPU_SMI.format("Ascend910"), "driver=24.1.rc2 chip=910 chip_family=a3"),
    (NPU_SMI.format("310"), "driver=24.1.rc2 chip=310 chip_family=310"),
    ("npu-smi 23.0.3", "driver=23.0.3"),
    ("Chip Name      : 310B4", "chip=310B4 chip_family=310b"),
    (
        "Software Version   : 23.0.6\nFirmware Version   : 7.1.0.9.220",
        "driver=23.0.6 firmware=7.1.0.9.220",
    ),
    ("package_name=Ascend-cann-nnae\nversion=8.0.T13\ninnerversion=V100R001C17", "cann=8.0.T13"),
    ("# version: 1.0\nopp_running_version=[7.3.0.1.231:8.0.RC2]", "cann=8.0.RC2"),
    ("Version=7.6.0.1.220\nversion_dir=8.0.0", "cann=8.0.0"),
    ("Version=24.1.0\nascendhal_version=7.35.23", "driver=24.1.0"),
    (
        "Version=7.5.0.1.129\nfirmware_version=1.0\npackage_version=24.1.rc3",
        "firmware=7.5.0.1.129 driver=24.1.rc3",
    ),
    ("Get component version(7.1.0.5.220) succeed for deviceId(0)", "firmware=7.1.0.5.220"),
    ("Ascend-mindie : MindIE 2.0.T3.B010", "mindie=2.0.T3.B010"),
    (
        "torch        2.5.1+cpu\ntorch-npu    2.5.1.post1\ntorchvision  0.20.1\n"
        "sentence-transformers  3.0.1\ngitpython    3.9.1\nopencv-python  3.10.0",
        "torch=2.5.1 torch_npu=2.5.1.post1",
    ),
    (
        "python    3.9.19    h4bb2201_1\nmindspore    2.3.1    pypi_0",
        "python=3.9.19 mindspore=2.3.1",
    ),
    ("[pip3] torch_npu==2.7.1\nvLLM Ascend Version: 0.11.0", "torch_npu=2.7.1 vllm_ascend=0.11.0"),
    ("Name: torch-npu\nVersion: 2.4.0.post2\nSummary: NPU bridge", "torch_npu=2.4.0.post2"),
    (
        "Requirement already satisfied: torch>=1.13 in ./site-packages (from peft) (2.3.1)",
        "torch=2.3.1",
    ),
    (
        "Found existing installation: torch 2.1.0\nUninstalling torch-2.1.0:\n"
        "Successfully installed sympy-1.13.1 torch-2.5.1",
        "torch=2.5.1",
    ),
    ("x 1.0 requires torch==2.5.1, but you have torch 2.6.0 which is incompatible.", "torch=2.6.0"),
    ("vllm 0.11.0 requires torch==2.8.0, but you have torch 2.7.1", "vllm=0.11.0 torch=2.7.1"),
    ("$ cat requirements.txt\ntorch==2.9.0\n$ pip freeze\ntorch==2.1.0", "torch=2.1.0"),
    ("Steps:\n1. Install CANN 8.0.0\n2. Run it", "cann=8.0.0"),
    ("Initializing a V1 LLM engine (v0.9.1) with config", "vllm=0.9.1"),
    ("vLLM API server version 0.8.5.post1", "vllm=0.8.5.post1"),
    ("▄▄ ▄█ █     █     █ ▀▄▀ █  version 0.15.0", "vllm=0.15.0"),
    ("| Welcome to LLaMA Factory, version 0.9.3 |", "llamafactory=0.9.3"),
    ("DeepSpeed info: version=0.15.4, git-hash=unknown", "deepspeed=0.15.4"),
    ("torch version .......... 2.4.0\ndeepspeed wheel compiled w. ... torch 2.1", "torch=2.4.0"),
    ("- NPU type: Ascend910B3\n- CANN version: 8.0.0", "chip=910B3 chip_family=a2 cann=8.0.0"),
    ("Client:\n Version:      20.10.8\n API version:  1.41", "docker=20.10.8"),
    (" Server Version: 18.09.0\n Storage Driver: overlay2", "docker=18.09.0"),
    ("Docker version 24.0.7, build afdd53b", "docker=24.0.7"),
    (">>> torch.__version__\n'2.1.0'", "torch=2.1.0"),
    ("atc --soc_version=Ascend310P3", "chip=310P3 chip_family=310p"),
    (
        "Ascend-hdk-310p-npu-firmware_7.1.0.4.220.run A300-npu-driver_23.0.1_linux.run",
        "chip=310P chip_family=310p firmware=7.1.0.4.220 driver=23.0.1",
    ),
    ("Ascend-hdk-910b-npu_24.1.0_linux.zip", "chip=910B chip_family=a2 driver=24.1.0"),
    ("./Ascend-cann-910b-ops_8.5.0_linux-aarch64.run", "chip=910B chip_family=a2 cann=8.5.0"),
    ("pip install torch_npu-2.1.0.post8-cp39-cp39-linux_aarch64.whl", "torch_npu=2.1.0.post8"),
    (
        "FROM cann:9.0.0-beta.1-310p-ubuntu22.04-py3.11",
        "cann=9.0.0-beta.1 chip=310P chip_family=310p python=3.11",
    ),
    ("image: ascend/vllm-ascend:v0.11.0rc1-a3", "vllm_ascend=0.11.0rc1"),
    ("/usr/local/Ascend/ascend-toolkit/8.0.RC3/lib64", "cann=8.0.RC3"),
    ("/usr/local/Ascend/cann-8.5.0/opp", "cann=8.5.0"),
    ("/usr/local/Ascend/mindie/1.0.RC3/bin", "mindie=1.0.RC3"),
    ("/root/envs/torch2.1/lib/python3.9/os.py", "python=3.9"),
    ("/lib/python3.10/os.py /usr/local/python3.10.14/bin", "python=3.10.14"),
    (
        "CANN：8.1RC1，torch_npu2.1.0.post6，python3.9",
        "cann=8.1RC1 torch_npu=2.1.0.post6 python=3.9",
    ),
    ("我用的 mindspore 的版本是 2.4.0，驱动为25.2.0", "mindspore=2.4.0 driver=25.2.0"),
    ("【CANN版本】：CANN 7.0.0.5.242:7.0.RC1", "cann=7.0.RC1"),
    ("驱动/固件：24.1.rc2/7.3.0.1.231", "driver=24.1.rc2 firmware=7.3.0.1.231"),
    ("PyTorch/torch_npu: 2.5.1 / 2.5.1.post1", "torch=2.5.1 torch_npu=2.5.1.post1"),
    ("vllm/vllm-ascend: 0.14.1/0.14.0rc1", "vllm=0.14.1 vllm_ascend=0.14.0rc1"),
    ("The driver version is 24.1 rc3", "driver=24.1.rc3"),
    ("- **Python version (e.g., Python 3.7.5)**: 3.11.4", "python=3.11.4"),
    ("- **MindSpore version (source or binary)**: 2.2.14", "mindspore=2.2.14"),
    ("### CANN version\n\n8.2.RC1\n\n### Log", "cann=8.2.RC1"),
    ("torch\\_npu==2.6.0", "torch_npu=2.6.0"),
    ("两台机器，8x910b2c", "chip=910B2C chip_family=a2"),
    ("CANN Toolkit & Kernels: <code>8.0.0</code>, PTA -> 2.4.0", "cann=8.0.0 torch_npu=2.4.0"),
    ("NPU：910，npu-smi info 显示 23.0.0", "chip=910 driver=23.0.0"),
    ("Client: Docker Engine - Community\n Version:    26.1.3", "docker=26.1.3"),
    ("GPU: 910Bx16", "chip=910B chip_family=a2"),
    ("昇腾910上报错", "chip=910"),
    ("硬件：Atlas 300I Duo", "chip_family=310p"),
    (
        "| Item | Version |\n|---|---|\n| CANN | 8.0.0 |\n| torch | 2.4.0 |",
        "cann=8.0.0 torch=2.4.0",
    ),
    (
        "| NPU | **CANN 版本** | torch-npu |\n|---|---|---|\n| 910B1 | 8.0.0 | 2.4.0 |",
        "chip=910B1 chip_family=a2 cann=8.0.0 torch_npu=2.4.0",
    ),
    ("Recommended versions:\nCANN 8.2.RC1\nMy environment:\nCANN 8.0.0", "cann=8.0.0"),
]

NOT_STATED = [
    "需要8.0.RC2版本的CANN",
    "建议安装 2.1.0 的 torch_npu",
    "8.0.RC2以上版本的CANN",
    "transformers>=4.41.0",
    "pip install vllm==0.9.1 vllm-ascend==0.9.1rc1",
    "Collecting torch==2.5.1\n  Downloading torch-2.5.1-cp310-cp310-linux_aarch64.whl",
    "No matching distribution found for torch_npu==2.9.9",
    "The conflict is caused by:\n    The user requested torch==2.5.1\n"
    "    torch-npu 2.9.0 depends on torch==2.9.0\n    The user requested (constraint) numpy==1.26.4",
    "ERROR: Cannot install torch==2.5.1, numpy==2.0.0 and vllm==0.11.0 because they conflict.",
    "Because vllm==0.11.0 depends on torch==2.8.0 and you require torch==2.7.1, we can conclude",
    "Because there is no version of torch-npu==2.9.9",
    "vllm-ascend 0.11.0 requires torch 2.7.1",
    "vllm 0.9.1 依赖 torch==2.7.0",
    "ERROR: HTTP error 404 while getting https://example.org/torch-2.9.0-cp310-linux_aarch64.whl",
    "wget https://example.org/Ascend-cann-toolkit_8.0.0_linux.run\nERROR 403: Forbidden.",
    "ERROR: torch_npu-2.1.0-cp39-cp39-linux_aarch64.whl is not a supported wheel on this platform.",
    "Failed to download `torch==2.9.0`",
    "下载 torch-2.9.0-cp310.whl 失败",
    "Would install torch-2.9.0 numpy-2.1.0",
    "uv add torch==2.9.0",
    "pip3.10 install \\\n  torch==2.9.0 \\\n  torch-npu==2.9.0",
    "To fix this, install transformers==4.45.2",
    "$ cat requirements.txt\ntorch==2.9.0\nnumpy==1.26.4",
    'dependencies = [\n  "torch==2.9.0",\n]',
    "The following packages are not available from current channels:\n\n  - python=3.14",
    "This operator requires torch 2.1.0, torch_npu 2.1.0",
    "Works with CANN 8.1.RC1 or later, and Python 3.9+",
    "建议升级到CANN 8.0.RC3",
    "CANN 8.0.RC1及以上版本",
    "please install python3.10 first",
    "This will be removed in transformers 4.50",
    "推荐版本：\n- CANN 8.2.RC1\n- torch 2.5.1",
    "- Python version (e.g., Python 3.7.5):\n- CANN 版本 (e.g., CANN 3.0.x):",
    "Tensorflow/Pytorch/MindSpore 版本: 2.1.0",
    '  "transformers_version": "4.37.0",',
    "| NVIDIA-SMI 535.104.05   Driver Version: 535.104.05   CUDA toolkit 12.2 |",
    "(torch2.1) [root@host1 ~]# ls",
    "ptr=0xffff910b3000 id=5c1e-910b-4d2a root@910b",
    "=> transferring dockerfile: 910B",
    "one of ascend910b1;ascend910b2;ascend310p3",
    'if soc == "Ascend910B1":',
    "Ascend-cann-kernels-910b_*_linux.run",
    "The manual was written for the Atlas 800T A2",
    "| CANN | torch |\n|---|---|\n| 8.0.0 | 2.4.0 |\n| 8.1.RC1 | 2.5.1 |",
    "import torch 1.5 ms",
    "tomli; python_version == '3.8'",
    "memory on npu: 910 MB, npu 310 times",
    "I installed transformers and 4.2 other things",
    "",
]

DAMAGE = {
    "clean": lambda text: text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "colour": lambda text: re.sub(r"(?m)^(.+)$", "\x1b[1;31m\\1\x1b[0m", text),
    "quoted": lambda text: re.sub(r"(?m)^", "> ", text),
    "json": lambda text: json.dumps(f"\n{text}\n", ensure_ascii=False),
    "full-width": lambda text: text.translate(str.maketrans(":(),", "：（），")),
}


def versions(pairs):
    return dict(pair.split("=") for pair in pairs.split())


@pytest.mark.parametrize("damage", DAMAGE)
def test_each_format_gives_its_versions_and_no_conflict(damage):
    found = {text: read_environment(DAMAGE[damage](text)) for text, _ in STATED}
    assert {text: each.versions for text, each in found.items()} == {
        text: versions(expected) for text, expected in STATED
    }
    assert [text for text, each in found.items() if each.conflicts] == []


@pytest.mark.parametrize("damage", DAMAGE)
def test_requirements_advice_and_look_alikes_give_nothing(damage):
    found = {text: read_environment(DAMAGE[damage](text)).versions for text in NOT_STATED}
    assert {text: each for text, each in found.items() if each} == {}


def test_a_workers_prefix_on_every_line_changes_nothing():
    prefix = "(Worker_TP1 pid=4242) ERROR 03-02 10:11:12 [executor.py:671] "
    lines = ["package_name=Ascend-cann-toolkit", "version=8.0.0", "Name: vllm", "Version: 0.9.1"]
    text = "\n".join(prefix + line for line in lines)
    assert read_environment(text).versions == {"cann": "8.0.0", "vllm": "0.9.1"}


def test_lines_are_counted_at_line_feeds_only():
    text = "进度：1%\r2%\x0c\u2028\\n\n\x1b[0m\ntorch 2.1.0"
    assert read_environment(text).statements == (Statement("torch", "2.1.0", 3),)


@pytest.mark.parametrize("separator", ["\n", " "])
def test_a_statement_is_found_after_a_long_log_full_of_names(separator):
    noise = 'File "/lib/python3.10/site-packages/torch/nn.py": driver error, torch 2.1.0'
    text = separator.join([noise] * 5000 + ["Python 3.10.14", "driver 24.1.0", "torch 2.4.0"])
    environment = read_environment(text)
    assert environment.versions["python"] == "3.10.14"
    assert environment.versions["driver"] == "24.1.0"
    assert environment.conflicts == {"torch"}


def test_a_statement_is_found_at_any_offset_in_a_long_text():
    for offset in range(2**16 - 12, 2**16 + 2):
        assert read_environment(" " * offset + "torch_npu 2.1.0").versions == {"torch_npu": "2.1.0"}


def test_no_pattern_repeats_the_last_byte_of_a_chinese_character():
    patterns = [each.regex.pattern + each.lead.pattern for each in all_formats()]
    assert [each for each in patterns if re.search(rb"[\x80-\xff][?*+{]", each)] == []
