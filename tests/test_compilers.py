"""Which C or C++ compiler is chosen, and a build with Clang and libc++, as on macOS."""

import shlex

import pytest
from helpers import FIXTURES, solution_file, tool

from graphmodels import GraphModelsError, check
from graphmodels.running.toolchains import c_compilers

pytestmark = pytest.mark.slow

RIGHT_CPP = solution_file("boj-2665/right.cpp")
LIKE_APPLES_COMPILER = "clang++ -stdlib=libc++"


@pytest.fixture(autouse=True)
def no_compiler_chosen(monkeypatch):
    monkeypatch.delenv("CC", raising=False)
    monkeypatch.delenv("CXX", raising=False)


def wrapper(path, compiler, option):
    """Make a compiler at `path`, which calls another with one more option."""
    path.parent.mkdir(exist_ok=True)
    path.write_text(f'#!/bin/sh\nexec {shlex.quote(tool(compiler))} {option} "$@"\n')
    path.chmod(0o755)
    return path


def printed_by(path, code):
    """Return what a program prints. It must be wrong for boj-2665."""
    path.write_text(code)
    return check(2665, path, cases=1, jobs=1).counterexample.got.strip()


@pytest.mark.parametrize(("variable", "name"), [("CC", "a.c"), ("CXX", "a.cpp")])
def test_the_users_compiler_is_used(variable, name, tmp_path, monkeypatch):
    code = '#include <stdio.h>\nint main() { printf("%d", MARK); }'
    compiler = "gcc" if variable == "CC" else "g++"
    monkeypatch.setenv(variable, str(wrapper(tmp_path / "my tools" / "x", compiler, "-DMARK=7")))
    assert printed_by(tmp_path / name, code) == "7"
    monkeypatch.setenv(variable, f"{compiler} -DMARK=8")
    assert printed_by(tmp_path / name, code) == "8"


@pytest.mark.parametrize("value", ["no-such-compiler -O2", "g++ 'unclosed"])
def test_a_compiler_that_cannot_be_used_is_no_compile_error(value, monkeypatch):
    monkeypatch.setenv("CXX", value)
    with pytest.raises(GraphModelsError, match="could not run the solution: CXX"):
        check(2665, RIGHT_CPP, cases=1, jobs=1)


def test_on_macos_homebrews_newest_gcc_comes_before_the_plain_name(tmp_path, monkeypatch):
    monkeypatch.setattr(c_compilers, "IS_MACOS", True)
    for version in (98, 100):
        wrapper(tmp_path / "brew" / f"g++-{version}", "g++", f"-DMARK={version}")
    wrapper(tmp_path / "brew" / "g++-ar-101", "g++", "-DMARK=101")
    monkeypatch.setenv("PATH", str(tmp_path / "brew"), prepend=":")
    code = '#include <cstdio>\nint main() { printf("%d", MARK); }'
    assert printed_by(tmp_path / "a.cpp", code) == "100"


def test_an_old_compilers_error_is_about_the_code_and_not_the_standard(tmp_path, monkeypatch):
    old = tmp_path / "old"
    old.write_text(
        '#!/bin/sh\ncase "$*" in *gnu++20*)\n'
        "  echo \"g++: error: unrecognized command line option '-std=gnu++20'\" >&2; exit 1\n"
        f'esac\nexec {tool("g++")} "$@"\n'
    )
    old.chmod(0o755)
    monkeypatch.setenv("CXX", str(old))
    (tmp_path / "a.cpp").write_text("int main() { return missing; }")
    assert "missing" in check(2665, tmp_path / "a.cpp", jobs=1).message


@pytest.fixture
def apples_compiler(monkeypatch):
    tool("clang++")
    monkeypatch.setenv("CXX", LIKE_APPLES_COMPILER)


@pytest.mark.usefixtures("apples_compiler")
def test_a_compiler_without_gccs_header_gets_ours(tmp_path):
    code = """#include <bits/stdc++.h>
        using namespace std;
        int main() {
            priority_queue<tuple<int, int>> heap;
            heap.emplace(__gcd(12, 18), __lg(1000LL));
            auto [gcd, log] = heap.top();
            cout << (_LIBCPP_VERSION > 0) << gcd << log << endl;
        }"""
    assert printed_by(tmp_path / "a.cpp", code) == "169"


@pytest.mark.usefixtures("apples_compiler")
def test_leetcodes_harness_builds_with_libcxx():
    check(787, FIXTURES / "projects/leetcode/solution.cpp", cases=30, jobs=1).assert_ok()
