# The PyInstaller spec of every platform. Its arguments are the platform and the build directory.

import sys
from pathlib import Path

sys.path.insert(0, str(Path(SPECPATH).parent))

from installer import contents, licenses, linux_libraries
from installer.build import INSTALLER_DIRECTORY, Build

build = Build(sys.argv[1], Path(sys.argv[2]))

analysis = Analysis(
    [str(INSTALLER_DIRECTORY / "entry.py")],
    pathex=[str(INSTALLER_DIRECTORY.parent)],
    hiddenimports=contents.list_hidden_imports(),
    excludes=contents.EXCLUDED_MODULES,
    datas=contents.list_package_data(),
    # numba's cache and lazy_loader need the sources at their real paths.
    module_collection_mode={"workbench": "py", "installer": "py"},
)
files = contents.select_files(build, analysis.binaries + analysis.datas)
files += contents.compile_sources(files, build.directory / "bytecode")
files += licenses.collect_licenses(analysis.pure, files)
if build.platform == "linux":
    files = linux_libraries.prepare_libraries(build, files)

archive = PYZ(analysis.pure)
executables = [
    EXE(archive, analysis.scripts, exclude_binaries=True, upx=False, **options)
    for options in build.platform_module.list_executables(build)
]
bundle = COLLECT(*executables, files, name=build.bundle_directory.name)
if build.platform == "macos":
    BUNDLE(bundle, **build.platform_module.get_app_options(build))
