import pytest

from tests.releases.making import SITE, facts, no_attribute, no_import, no_keyword, spans, traceback

GONE = [(None, "2.0.0")]
COG = "class Cog: pass\n"
NO_COG = no_import("Cog")
NO_SPIN = no_attribute("GearBox", "spin")
NO_TEETH = no_keyword("GearBox.__init__", "teeth")
BOX = "class GearBox:\n    pass\n"
SPINS = "class GearBox:\n    def spin(self): pass\n"
TAKES_TEETH = "class GearBox:\n    def __init__(self, teeth): pass\n"
LAZY = """
import sys
from typing import TYPE_CHECKING
_table = {"parts": ["Axle", %s]}
if TYPE_CHECKING:
    from .parts import %s
else:
    sys.modules[__name__] = Lazy(_table)
"""
STARRED = "if TYPE_CHECKING:\n    from .parts import *\n    from .gone import *\nelse:\n    sys.modules[__name__] = Lazy()"
CASES = {
    "a class": (NO_COG, COG, "", GONE),
    "a new name": (NO_COG, "", COG, [("2.0.0", None)]),
    "a name that never was": (NO_COG, "", "", []),
    "a name that always is": (NO_COG, COG, COG, []),
    "under a condition": (NO_COG, "try:\n    from x import Cog\nexcept E:\n    pass", "", GONE),
    "for type checkers alone": (NO_COG, COG, "if TYPE_CHECKING:\n    from x import Cog", GONE),
    "deleted": (NO_COG, COG, COG + "del Cog", GONE),
    "as a module's attribute": ("AttributeError: module 'gears' has no attribute 'Cog'", COG, "", GONE),
    "by a star": (
        NO_COG,
        {"__init__.py": "from .parts import *", "parts.py": COG},
        {"__init__.py": "from .parts import *", "parts.py": COG + "__all__ = ['Axle']"},
        GONE,
    ),
    "a star from another package": (NO_COG, COG, "from other import *", []),
    "a computed __all__": (
        NO_COG, COG, {"__init__.py": "from .parts import *", "parts.py": COG + "__all__ = list_all()"}, [],
    ),
    "a lazy export": (NO_COG, LAZY % ('"Cog"', "Cog"), LAZY % ("", "Axle"), GONE),
    "only in the lazy table": (NO_COG, COG, LAZY % ('"Cog"', "Axle"), []),
    "missing from the lazy table": (NO_COG, LAZY % ("", "Cog"), "", []),
    "lazy stars": (
        NO_COG, {"__init__.py": STARRED, "parts.py": COG}, {"__init__.py": STARRED, "parts.py": ""}, GONE,
    ),
    "lazy stars that lag": (
        NO_COG, COG, {"__init__.py": STARRED, "parts.py": "", "new.py": COG + "__all__ = ['Cog']"}, [],
    ),
    "a lazy star without its dot": (
        NO_COG, COG, {"__init__.py": STARRED.replace(".parts", "parts"), "parts.py": ""}, GONE,
    ),
    "a hook that hands on": (NO_COG, COG, "def __getattr__(name): return getattr(other, name)", []),
    "globals()": (NO_COG, COG, "for name in dir(ops):\n    globals()[name] = 1", []),
    "source that does not parse": (NO_COG, COG, "def (", []),
    "a script that hides it": (f"{NO_COG} (/work/gears.py)", COG, "", []),
    "a folder that hides it": (f"{NO_COG} (unknown location)", COG, "", []),
    "a circular import": ("ImportError: cannot import name 'Cog' from partially initialized module 'gears'", COG, "", []),
    "another package": (no_import("Cog", "helpers"), COG, "", []),
    "a module": ("ModuleNotFoundError: No module named 'gears.old'", {"old.py": ""}, {}, GONE),
    "the package itself": ("ModuleNotFoundError: No module named 'gears'", COG, "", []),
    "a compiled module": ("ModuleNotFoundError: No module named 'gears._C'", {"_C.abi3.so": ""}, {}, []),
    "a module's alias": (
        "ModuleNotFoundError: No module named 'gears.old'", {"old.py": ""}, "sys.modules['gears.old'] = new\n", [],
    ),
    "a method": (NO_SPIN, SPINS, BOX, GONE),
    "set on self": (NO_SPIN, "class GearBox:\n    def f(self):\n        self.a, self.spin = 1, 2", BOX, GONE),
    "inherited": (
        NO_SPIN,
        {"__init__.py": "from . import base\nclass GearBox(base.GearBox): pass", "base.py": SPINS},
        BOX,
        GONE,
    ),
    "moved to a base": (NO_SPIN, SPINS, SPINS.replace("GearBox", "A") + "class GearBox(A): pass", []),
    "a new foreign base": (NO_SPIN, SPINS, "class GearBox(other.Base): pass", []),
    "the same foreign base": (
        NO_SPIN, SPINS.replace("Box:", "Box(nn.Module):"), "class GearBox(nn.Module): pass", GONE,
    ),
    "a class that hands on": (NO_SPIN, SPINS, "class GearBox:\n    def __getattr__(self, n): return n", []),
    "namesakes that differ": (NO_SPIN, SPINS, {"a.py": SPINS, "b.py": BOX}, []),
    "the class went too": (NO_SPIN, SPINS, "", []),
    "anybody's class": (no_attribute("Box", "spin"), SPINS.replace("Gear", ""), BOX.replace("Gear", ""), []),
    "a keyword": (NO_TEETH, TAKES_TEETH, TAKES_TEETH.replace(", teeth", ""), GONE),
    "as Markdown shows it": (no_keyword("GearBox.init", "teeth"), TAKES_TEETH, TAKES_TEETH.replace(", teeth", ""), GONE),
    "a constructor that was inherited": (
        NO_TEETH, TAKES_TEETH.replace("GearBox", "A") + "class GearBox(A): pass", TAKES_TEETH.replace(", teeth", ""), GONE,
    ),
    "**kwargs": (NO_TEETH, TAKES_TEETH, TAKES_TEETH.replace("teeth", "**kwargs"), []),
    "kept by a decorator": (
        no_keyword("cut_gear", "teeth"), "@deprecate_kwarg('teeth', new_name='n')\ndef cut_gear(n): pass", "def cut_gear(n): pass", GONE,
    ),
    "an inherited field": (
        NO_TEETH,
        "@dataclass\nclass A:\n    teeth: int\n@dataclass\nclass GearBox(A): pass",
        "@dataclass\nclass GearBox:\n    teeth: int = field(init=False)",
        GONE,
    ),
}  # fmt: skip


@pytest.mark.parametrize(("error", "first", "second", "expected"), CASES.values(), ids=CASES)
def test_a_name_is_placed_only_where_the_source_leaves_no_doubt(
    index, error, first, second, expected
):
    index(first, second)
    assert spans(error) == expected


def test_an_older_python_names_the_class_only_in_the_calling_line(index):
    index(TAKES_TEETH, TAKES_TEETH.replace(", teeth", ""))
    error = no_keyword("__init__", "teeth")
    assert facts(traceback(error, statement="box = GearBox("))[0]["name"] == "teeth"
    assert not facts(traceback(error, statement="super().__init__("))


def test_stand_ins_and_computed_names_are_the_packs_to_name(index):
    listing = "stand_ins: [gears.dummy*], computed_names: [C*]"
    index({"__init__.py": SPINS + COG, "dummy.py": BOX}, BOX, listing=listing)
    assert (spans(NO_SPIN), spans(NO_COG)) == (GONE, [])


@pytest.mark.parametrize(
    ("version", "path", "advice"),
    [
        ("4.0.0", f"{SITE}/mill/run.py", "you have 4.0.0. Upgrade the caller, mill, or install gears<4.0."),
        ("4.0.0", "/app/src/llamafactory/run.py", "Upgrade the caller, llamafactory,"),
        ("4.1", "/work/train.py", "Change the call in train.py, or install gears<4.0."),
        ("1.0.0", "/work/train.py", "you have 1.0.0. Install gears>=2.0.0,<4.0."),
        ("1.0.0", f"{SITE}/mill/run.py", "Install gears>=2.0.0,<4.0, or a release of the caller, mill,"),
        ("", "/work/train.py", "does not tell your version. Change the call in train.py, or install gears>=2.0.0,<4.0."),
        ("4.0.0", f"{SITE}/gears/__init__.py", "two releases may be mixed: reinstall it."),
        ("4.0.0", f"{SITE}/$(reboot)/a b.py", "Update the code or the settings that use it"),
    ],
)  # fmt: skip
def test_advice_follows_the_version_and_the_caller(index, version, path, advice):
    index("", COG, COG, "")
    (fact,) = facts(traceback(NO_COG, path, "from gears import Cog"), gears=version)
    assert advice in fact["advice"]


def test_a_version_that_has_the_name_points_to_another_cause(index):
    index(COG, COG, "")
    assert [spans(NO_COG, gears=each) for each in ("0.9", "1.0.0", "1.5.0", "2.0")] == [[]] * 4
    assert facts(NO_COG, gears="0.1.dev1+g1234")[0]["version"] is None


def test_hooks_and_wrappers_are_not_the_caller(index):
    index(TAKES_TEETH, TAKES_TEETH.replace(", teeth", ""))
    wrapper = f'  File "{SITE}/tools/wrap.py", line 3, in inner\n    return f(*args, **kwargs)\n'
    (fact,) = facts(traceback(wrapper + NO_TEETH, f"{SITE}/mill/run.py", "GearBox(teeth=3)"))
    assert "the caller, mill," in fact["advice"]


def test_a_notebooks_frames_are_read(index):
    index(COG, "")
    log = f"ImportError   Traceback (most recent call last)\nFile {SITE}/mill/run.py:3\n      2 import os\n----> 3 from gears import Cog\n\n{NO_COG}"
    assert "the caller, mill," in facts(log)[0]["advice"]


def test_a_name_and_a_module_are_followed_to_their_new_place(index):
    index(
        {"old.py": COG + "def cut(): pass", "kept.py": "def oil(): pass", "twin.py": "def oil(): pass"},
        {"new/parts.py": COG + "def cut(): pass", "kept.py": "", "twin.py": "def oil(): pass"},
    )  # fmt: skip
    (module,) = facts(traceback("ModuleNotFoundError: No module named 'gears.old'"))
    assert "In 2.0.0, import it from gears.new.parts." in module["advice"]
    (namesake,) = facts(traceback(no_import("oil", "gears.kept")))
    assert namesake["moved_to"] is None


def test_a_move_holds_for_the_users_own_release(index):
    index(COG, {"a.py": COG}, {"b.py": COG}, "")
    moved = [facts(traceback(NO_COG), gears=f"{n}.0.0")[0]["moved_to"] for n in (2, 3, 4)]
    assert moved == ["gears.a", "gears.b", None]


def test_between_two_runs_of_releases_both_are_offered(index):
    index(COG, "", COG)
    assert "install gears==1.0.0 or gears>=3.0.0." in facts(NO_COG, gears="2.0.0")[0]["advice"]


def test_a_base_in_another_indexed_package_is_asked(index):
    heir = (
        "from transformers import TrainingArguments as A\n@dataclass\nclass GearArguments(A): pass"
    )
    index(heir + "\nclass GearArgs(other.TrainingArguments): pass")
    assert spans(no_keyword("GearArguments.__init__", "evaluation_strategy")) == [(None, "4.51.0")]
    lacked = no_attribute("GearArguments", "evaluation_strategy")
    assert (spans(lacked), spans(lacked, transformers="4.52.0")) == ([], [(None, "4.51.0")])
    assert spans(no_attribute("GearArgs", "evaluation_strategy"), transformers="4.52.0") == []


def test_an_attribute_that_an_indexed_base_may_supply_is_in_doubt(index):
    heir = "import transformers\nclass GearArgs(transformers.TrainingArguments):\n    "
    index(heir + "pass", heir + "output_dir = spin = 1")
    assert spans(no_attribute("GearArgs", "spin")) == [("2.0.0", None)]
    assert spans(no_attribute("GearArgs", "output_dir")) == []


def test_a_packages_own_use_of_an_attribute_needs_the_version(index):
    index(BOX, SPINS)
    log = traceback(NO_SPIN, f"{SITE}/gears/__init__.py", "self.spin()")
    assert not facts(log)
    assert facts(log, gears="1.0.0")
