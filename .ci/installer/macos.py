"""The macOS application for Apple silicon, in a disk image.

WORKBENCH_SIGN_IDENTITY names a Developer ID Application certificate; without it the signature is ad hoc.
WORKBENCH_NOTARY_PROFILE names the credentials that `notarytool store-credentials` saved in the keychain.
"""

import os
from pathlib import Path

from installer.build import INSTALLER_DIRECTORY, PROJECT, Build, create_virtual_environment, run_command

PRODUCT_NAME = "Neural Workbench"
BUNDLE_IDENTIFIER = "org.neural-workbench.workbench"
MIN_MACOS_VERSION = "14.0"  # that of the libraries' wheels
FILES_DIRECTORY = INSTALLER_DIRECTORY / "macos_files"
EXCLUDED_FILES = ()
# Each type's extension, description, role of the application, and supertype.
DOCUMENT_TYPES = (
    ("wbproj", "Neural Workbench project", "Editor", "public.data"),
    ("wblesson", "Neural Workbench lesson", "Viewer", "public.plain-text"),
)


def create_environment(build: Build) -> None:
    os.environ["MACOSX_DEPLOYMENT_TARGET"] = MIN_MACOS_VERSION  # for the libraries that pip compiles
    create_virtual_environment(build)
    run_command(build.python, "-m", "pip", "install", "dmgbuild>=2.0")


def list_executables(_: Build) -> list[dict[str, object]]:
    """Return one executable: on macOS a windowed one keeps its standard streams in a terminal."""
    identity = os.environ.get("WORKBENCH_SIGN_IDENTITY")
    # With an identity, PyInstaller signs every library too, and enables the hardened runtime.
    signing = {
        "codesign_identity": identity,
        "entitlements_file": str(FILES_DIRECTORY / "entitlements.plist"),
    }
    return [{"name": "workbench", "console": False, "target_arch": "arm64", **(signing if identity else {})}]


def get_app_options(build: Build) -> dict[str, object]:
    return {
        "name": f"{PRODUCT_NAME}.app",
        "icon": str(build.icon_directory / "workbench.icns"),
        "bundle_identifier": BUNDLE_IDENTIFIER,
        "version": build.version,
        "info_plist": create_info_plist(build.version),
    }


def create_info_plist(version: str) -> dict[str, object]:
    """Return the entries of Info.plist that PyInstaller does not write."""
    declarations, documents = [], []
    for extension, description, role, supertype in DOCUMENT_TYPES:
        identifier = f"{BUNDLE_IDENTIFIER}.{extension}"
        declarations.append(
            {
                "UTTypeIdentifier": identifier,
                "UTTypeDescription": description,
                "UTTypeConformsTo": [supertype, "public.content"],
                "UTTypeTagSpecification": {"public.filename-extension": [extension]},
            }
        )
        documents.append(
            {
                "CFBundleTypeName": description,
                "CFBundleTypeRole": role,
                "CFBundleTypeIconSystemGenerated": True,  # a page with the application's icon
                "LSHandlerRank": "Owner",
                "LSItemContentTypes": [identifier],
            }
        )
    return {
        "CFBundleVersion": version,
        # Qt reports Spanish as the system's language, and file dialogs use it, only if it is listed.
        "CFBundleDevelopmentRegion": "en",
        "CFBundleLocalizations": ["en", "es"],
        "CFBundleDocumentTypes": documents,
        "UTExportedTypeDeclarations": declarations,
        "LSApplicationCategoryType": "public.app-category.education",
        "LSMinimumSystemVersion": MIN_MACOS_VERSION,
        "NSPrincipalClass": "NSApplication",
    }


def create_packages(build: Build) -> list[Path]:
    identity, profile = os.environ.get("WORKBENCH_SIGN_IDENTITY"), os.environ.get("WORKBENCH_NOTARY_PROFILE")
    if profile and not identity:
        raise SystemExit(
            "WORKBENCH_NOTARY_PROFILE needs WORKBENCH_SIGN_IDENTITY: Apple rejects unsigned code"
        )
    application = build.frozen_directory / f"{PRODUCT_NAME}.app"
    run_command("codesign", "--verify", "--deep", "--strict", application)  # PyInstaller only warns
    path = build.output_directory / f"{PROJECT['name']}-{build.version}-macos-arm64.dmg"
    path.unlink(missing_ok=True)
    run_command(
        *(build.python, "-m", "dmgbuild", "--settings", FILES_DIRECTORY / "dmg_settings.py"),
        *("-D", f"application={application}", "-D", f"icon={build.icon_directory / 'workbench.icns'}"),
        *(PRODUCT_NAME, path),
    )
    if identity:
        run_command("codesign", "--sign", identity, "--timestamp", path)
    if profile:
        run_command("xcrun", "notarytool", "submit", path, "--keychain-profile", profile, "--wait")
        run_command("xcrun", "stapler", "staple", path)  # fails unless the submission was accepted
    return [path]
