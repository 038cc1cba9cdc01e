import pytest

from kb.chat.follow_ups import FollowUp, read_follow_up

FIXED, NOT_FIXED, OTHER = (FollowUp(outcome=e) for e in ("fixed", "not_fixed", "not_my_problem"))
CANN = {"cann": "8.1"}
TYPED = [
    (
        FollowUp(2),
        "2|2.|#2|２|②|no. 2|the second one|number 2 please|2nd|第二个|选2|第2个|二|是第二条",
    ),
    (FollowUp(1), "1|the first one|第一个|看一下第一个"),
    (
        FIXED,
        "that fixed it|That worked, thanks!|it works now|step 2 fixed it|solved|Thanks, that did the trick 👍",
    ),
    (
        FIXED,
        "解决了|好了，谢谢|搞定|第二步解决了|问题已解决|可以了|跑通了 多谢大佬|按这个方法解决了|不报错了|OK了",
    ),
    (
        NOT_FIXED,
        "that didn’t fix it|didnt work|still failing|no luck|tried that, still the same error",
    ),
    (
        NOT_FIXED,
        "没解决|还是不行|没用|还是报错|试过了，不管用|问题没有解决|还没好|it's not working",
    ),
    (OTHER, "not my problem|that's not it|none of these|不是这个问题|都不是"),
    (FollowUp(2, "fixed"), "2 fixed it|the second one worked|第二个解决了"),
    (FollowUp(versions=CANN), "I have CANN 8.1|I'm on cann 8.1.|cann8.1|我的CANN是8.1|CANN版本8.1"),
    (FollowUp(versions=CANN), "我用的是 CANN 8.1|my cann version is 8.1|what about CANN 8.1?"),
    (FollowUp(versions=CANN | {"torch_npu": "2.1.0"}), "we use CANN 8.1 and torch-npu 2.1.0"),
    (FollowUp(versions={"chip": "910B3", "chip_family": "a2"}), "我们是910B3|it's a 910B3"),
    (
        FollowUp(outcome="fixed", versions=CANN),
        "升级到 CANN 8.1 后好了|that fixed it, I have CANN 8.1",
    ),
    (FollowUp(bare_version="8.1.RC1"), "8.1.RC1|我的是8.1.RC1"),
    (FollowUp(), "thanks|ok|好的，谢谢|收到"),
    (
        None,
        "解决了吗|is it fixed?|怎么解决|如何解决|解决了没|有人解决过这个问题吗|how was it fixed",
    ),
    (
        None,
        "fixed shape error|hccl timeout on CANN 8.1|507035|CANN 8.1 507035|2 nodes hang|8卡训练",
    ),
    (
        None,
        "第二个 epoch 显存爆了|npu-smi is not working|CANN 8.1 安装失败|1 or 2|Killed|一样|help|the",
    ),
    (
        None,
        "解决方法|解决方案|解决办法|it worked and then it did not work|should I upgrade to CANN 8.1",
    ),
]


@pytest.mark.parametrize(("meant", "texts"), TYPED, ids=range(len(TYPED)))
def test_what_people_type(meant, texts):
    typed = texts.split("|")

    assert {each: read_follow_up(each) for each in typed} == dict.fromkeys(typed, meant)
