"""What a bundle holds beyond the modules that PyInstaller finds, and what it leaves out."""

import py_compile
from fnmatch import fnmatchcase
from importlib.metadata import files as list_distribution_files
from importlib.util import cache_from_source
from pathlib import Path

from installer.build import PROJECT, Build

BundleFile = tuple[str, str, str]  # PyInstaller's entry: the path in the bundle, the source, and the type

# Optional imports of the libraries, which the program never reaches.
EXCLUDED_MODULES = [
    *("tkinter", "readline", "curses", "pydoc_data", "setuptools", "pkg_resources", "pip", "pytest"),
    *("sympy", "mpmath", "gmpy2", "networkx", "optree", "jinja2", "pyqtgraph.opengl"),
    *(f"torch.{name}" for name in ("_dynamo", "_inductor", "onnx", "utils.benchmark")),
    *(f"torch.testing._internal.{name}" for name in ("opinfo", "distributed", "common_methods_invocations")),
    *(f"torch.distributed.{name}" for name in ("checkpoint", "elastic", "fsdp", "pipelining", "tensor")),
    *(f"pyarrow.{name}" for name in ("flight", "_flight", "substrait", "_substrait", "_pyarrow_cpp_tests")),
    *(f"pyarrow.{name}" for name in ("_azurefs", "_gcsfs", "_hdfs", "_s3fs", "orc", "_orc", "_dataset_orc")),
    *("onnx.backend", "onnx.reference", "PIL._avif", "PIL.AvifImagePlugin", "PIL.ImageTk", "PIL.ImageQt"),
    *(f"PySide6.Qt{name}" for name in ("Network", "DBus", "Test", "UiTools", "Qml", "Quick", "Xml")),
]

# Patterns of paths in the bundle. Each platform's module adds its own.
_QT_PLUGINS = "PySide6/*plugins/"
EXCLUDED_FILES = (
    *(
        f"*.{suffix}"
        for suffix in ("h", "hpp", "c", "cc", "cpp", "cu", "pxd", "pxi", "pyx", "tp", "lib", "a")
    ),
    *("*/tests/*", "*/include/*", "*.dist-info/direct_url.json"),
    *("torch/_dynamo/*", "torch/_inductor/*", "torch/bin/protoc*", "torch/share/*", "torchgen/packaged/*"),
    *("pyarrow/*_flight*", "pyarrow/*arrow_azure*", "pyarrow/*arrow_gcs*", "pyarrow/*arrow_s3*"),
    *("sklearn/datasets/images/*", "onnx/backend/*", "numba/np/ufunc/tbbpool*", "numba/np/ufunc/omppool*"),
    *(f"{_QT_PLUGINS}{name}/*" for name in ("generic", "egldeviceintegrations", "networkinformation", "tls")),
    *(f"{_QT_PLUGINS}*q{name}*" for name in ("eglfs", "linuxfb", "minimal", "vkkhr", "vnc", "direct2d")),
    *(f"{_QT_PLUGINS}*q{name}*" for name in ("pdf", "tga", "tiff", "wbmp", "webp", "tvirtualkeyboard")),
    *(f"*Qt{major}{name}*" for major in ("6", "") for name in ("Qml", "Quick", "Network", "Pdf", "EglF")),
)
_KEPT_QT_TRANSLATION = "qtbase_es.qm"


def _list_package_files() -> list[Path]:
    """Return the installed wheel's files under `workbench`, as paths relative to site-packages."""
    files = list_distribution_files(PROJECT["name"])
    return [file for file in files if file.parts[0] == "workbench" and file.suffix != ".pyc"]


def _is_module(file: Path) -> bool:
    return file.suffix == ".py" and "_resources" not in file.parts


def list_hidden_imports() -> list[str]:
    """Return the modules that are imported by name, which include all of the package's."""
    modules = [".".join(file.with_suffix("").parts) for file in _list_package_files() if _is_module(file)]
    return [
        *(name.removesuffix(".__init__") for name in modules),
        "joblib.externals.loky.backend.popen_loky_posix",
        "tzdata",  # zoneinfo's search path is in the build environment
        "PySide6.QtSvg",  # its plugins draw the icons
    ]


def list_package_data() -> list[tuple[str, str]]:
    """Return the resources, the manual and lazy_loader's stubs, each with its directory in the bundle."""
    return [(str(file.locate()), str(file.parent)) for file in _list_package_files() if not _is_module(file)]


def select_files(build: Build, files: list[BundleFile]) -> list[BundleFile]:
    """Return `files` without the excluded ones, and without the symbolic links to them."""
    patterns = (*EXCLUDED_FILES, *build.platform_module.EXCLUDED_FILES)

    def is_excluded(name: Path) -> bool:
        if name.parts[0] == "workbench" or "licenses" in name.parts:
            return False
        if name.parts[0] == "PySide6" and name.suffix == ".qm":
            return name.name != _KEPT_QT_TRANSLATION
        return any(fnmatchcase(name.as_posix(), pattern) for pattern in patterns)

    return [
        (name, source, file_type)
        for name, source, file_type in files
        if not is_excluded(Path(name))
        and not (file_type == "SYMLINK" and is_excluded(Path(name).parent / source))
    ]


def compile_sources(files: list[BundleFile], output_directory: Path) -> list[BundleFile]:
    """Return the bytecode of the package's modules, which a read-only directory could not cache.

    It is validated by the source's hash, because archives and installers change modification times.
    """
    compiled = []
    for name, source, _ in files:
        if Path(name).parts[0] == "workbench" and _is_module(Path(name)):
            output_path = output_directory / (cached_name := cache_from_source(name))
            mode = py_compile.PycInvalidationMode.CHECKED_HASH
            py_compile.compile(source, str(output_path), name, doraise=True, invalidation_mode=mode)
            compiled.append((cached_name, str(output_path), "DATA"))
    return compiled
