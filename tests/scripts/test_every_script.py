"""The scripts reach into private code, so one that no test runs would soon fall behind it."""

from pathlib import Path

import pytest

HERE = Path(__file__).parent
ROOT = HERE.parent.parent


@pytest.mark.parametrize("name", sorted(path.stem for path in (ROOT / "scripts").glob("*.py")))
def test_the_script_is_run(name):
    if f"scripts/{name}.py" in (ROOT / ".ci" / "run").read_text(encoding="utf-8"):
        return
    tests = HERE / f"test_{name}.py"
    assert tests.exists(), f"Give scripts/{name}.py a tiny run in {tests}."
    has_main = "\ndef main(" in (ROOT / "scripts" / f"{name}.py").read_text(encoding="utf-8")
    use = f'script("{name}"' if has_main else f"from {name} import"
    assert use in tests.read_text(encoding="utf-8")
