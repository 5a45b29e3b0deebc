"""The disk cache of compiled kernels is invalidated by the sources of all kernels."""

import ast
import os
import re
import shutil
import subprocess
import sys

import numba
import pytest

from workbench import __version__
from workbench.algorithms.kernels import cache, numba_internals

MODULE = """
from workbench.algorithms.kernels.parallel import kernel
{imports}

@kernel
def {name}():
    return {result}
"""
CALL = """
from workbench.caller import get_result
print(get_result(), sum(get_result.stats.cache_hits.values()))
"""


@pytest.mark.parametrize("has_cache_directory", [False, True])
def test_editing_helper_recompiles_callers(tmp_path, has_cache_directory):
    package = tmp_path / "workbench"
    shutil.copytree(cache._PACKAGE_DIRECTORY, package, ignore=shutil.ignore_patterns("*.nb[ic]"))
    environment = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path / "cache") if has_cache_directory else ""}
    imports = "from workbench.helper import get_constant"
    (package / "caller.py").write_text(
        MODULE.format(imports=imports, name="get_result", result="get_constant()")
    )

    def run_with_helper(result, line_offset):
        source = MODULE.format(imports="\n" * line_offset, name="get_constant", result=result)
        (package / "helper.py").write_text(source)
        command = [sys.executable, "-c", CALL]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True).split()

    assert run_with_helper(1, 0) == ["1", "0"]
    assert run_with_helper(1, 0) == ["1", "1"]
    assert run_with_helper(2, 3) == ["2", "0"]
    assert len(list(tmp_path.rglob("helper.*.nbi"))) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="XDG_CACHE_HOME sets the cache directory on Linux only")
def test_bundle_cache_is_per_user_and_version(tmp_path):
    package = tmp_path / "first" / "workbench"
    shutil.copytree(cache._PACKAGE_DIRECTORY, package, ignore=shutil.ignore_patterns("__pycache__"))
    (package / "caller.py").write_text(MODULE.format(imports="", name="get_result", result=1))

    def run_frozen(directory, cache_home):
        environment = {**os.environ, "NUMBA_CACHE_DIR": "", "XDG_CACHE_HOME": str(cache_home)}
        command = [sys.executable, "-c", f"import sys; sys.frozen = True{CALL}"]
        return subprocess.check_output(command, cwd=directory, env=environment, text=True).split()

    assert run_frozen(package.parent, tmp_path / "cache") == ["1", "0"]
    moved = package.parent.rename(tmp_path / "second")
    assert run_frozen(moved, tmp_path / "cache") == ["1", "1"]
    assert run_frozen(moved, os.devnull) == ["1", "0"]  # no directory can be created there
    directories = [path.parent for path in tmp_path.rglob("*.nbi")]
    assert directories == [tmp_path / "cache" / "neural-workbench" / __version__]


def test_kernels_import_only_from_hashed_sources():
    sources = cache.read_kernel_sources()
    used_modules = set()
    for source in sources.values():
        tree = ast.parse(source)
        origins = {
            alias.asname or alias.name: node.module
            for node in tree.body
            if isinstance(node, ast.ImportFrom) and node.module.startswith("workbench")
            for alias in node.names
        }
        for node in tree.body:
            if isinstance(node, ast.FunctionDef) and node.decorator_list:
                names = [name for line in node.body for name in ast.walk(line) if isinstance(name, ast.Name)]
                if cache._KERNEL_DECORATOR.match(f"@{ast.unparse(node.decorator_list[0])}".encode()):
                    used_modules.update(origins[name.id] for name in names if name.id in origins)
    root = cache._PACKAGE_DIRECTORY.parent
    assert used_modules
    assert used_modules <= {".".join(path.relative_to(root).with_suffix("").parts) for path in sources}


def test_only_numba_internals_uses_private_numba_api():
    private_api = re.compile(r"numba\.core(?! import event\n)|\b_nrt\b")  # the event API is documented
    paths = [
        path for path in cache._PACKAGE_DIRECTORY.rglob("*.py") if private_api.search(path.read_text("utf-8"))
    ]
    assert [path.name for path in paths] == ["numba_internals.py"]


def test_unsupported_numba_raises_import_error_with_version():
    script = (
        "import numba.core.cgutils as cgutils; del cgutils.for_range_slice; import "
        + numba_internals.__name__
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
    assert f"ImportError: numba {numba.__version__} is not supported" in result.stderr


def test_jit_with_cache_restores_locator_setting():
    previous = numba.config.CACHE_LOCATOR_CLASSES
    numba_internals.jit_with_cache(cache.read_kernel_sources)
    assert previous == numba.config.CACHE_LOCATOR_CLASSES
