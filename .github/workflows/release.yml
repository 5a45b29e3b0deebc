# A tag such as v2.2.0 builds the installers, tests them, and attaches them to its release.
# A manual run does the same without publishing. docs/install.md lists the optional signing secrets.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  version:
    runs-on: ubuntu-latest
    timeout-minutes: 5
    steps:
      - uses: actions/checkout@v7
      - name: Compare the tag with the project's version
        if: github.ref_type == 'tag'
        run: |
          if ! grep --fixed-strings --line-regexp "version = \"${GITHUB_REF_NAME#v}\"" pyproject.toml; then
            echo "::error::The tag $GITHUB_REF_NAME differs from the version in pyproject.toml"
            exit 1
          fi

  linux:
    needs: version
    runs-on: ubuntu-latest
    # Python and the libraries come from conda-forge and PyPI. The build fails if one needs a glibc after 2.34.
    container: debian:12
    timeout-minutes: 90
    env:
      CONDA_OVERRIDE_GLIBC: "2.34"
    steps:
      - run: >
          apt-get update &&
          apt-get install -y --no-install-recommends binutils bzip2 ca-certificates curl gcc git libc6-dev xz-utils
          libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 libxkbcommon-x11-0 libx11-xcb1
          libxcb-randr0 libxcb-render0 libxcb-shape0 libxcb-shm0 libxcb-sync1 libxcb-xfixes0 libwayland-cursor0
      - uses: actions/checkout@v7
      - uses: mamba-org/setup-micromamba@v3
      - run: |
          micromamba create --yes --prefix /opt/python --channel conda-forge "python=$(cat .python-version)"
          /opt/python/bin/python .ci/build-installer linux
      - uses: actions/upload-artifact@v7
        with:
          name: installer-linux
          path: dist/
          compression-level: 0
          if-no-files-found: error

  # Each package runs as an ordinary user, in an image with no compiler.
  linux-smoke-test:
    needs: linux
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        include:
          - package: deb
            image: debian:12-slim
            install: apt-get update && apt-get install -y --no-install-recommends ./*.deb xvfb xauth
            command: xvfb-run --server-args='-screen 0 1366x768x24' workbench
          - package: archive
            image: almalinux:9 # has glibc 2.34
            install: >-
              dnf install -y tar gzip libglvnd-egl libglvnd-glx dbus-libs fontconfig libxkbcommon dejavu-sans-fonts &&
              tar --extract --file ./*.tar.gz --directory /opt
            command: QT_QPA_PLATFORM=offscreen /opt/neural-workbench/workbench
    container: ${{ matrix.image }}
    timeout-minutes: 45
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: installer-linux
      - run: ${{ matrix.install }}
      - name: Run the smoke test
        env:
          COMMAND: ${{ matrix.command }}
        run: |
          useradd --create-home student
          runuser --login student --command "$COMMAND --smoke-test /tmp/smoke-test"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: smoke-test-linux-${{ matrix.package }}
          path: /tmp/smoke-test/

  windows:
    needs: version
    runs-on: windows-latest
    timeout-minutes: 120
    env:
      HAS_CERTIFICATE: ${{ secrets.WINDOWS_CERTIFICATE != '' }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - run: choco install nsis --yes --no-progress
      - name: Import the signing certificate
        if: env.HAS_CERTIFICATE == 'true'
        env:
          CERTIFICATE: ${{ secrets.WINDOWS_CERTIFICATE }}
          PASSWORD: ${{ secrets.WINDOWS_CERTIFICATE_PASSWORD }}
        run: |
          $path = "$env:RUNNER_TEMP\certificate.pfx"
          [IO.File]::WriteAllBytes($path, [Convert]::FromBase64String($env:CERTIFICATE))
          $password = ConvertTo-SecureString $env:PASSWORD -AsPlainText -Force
          $certificate = Import-PfxCertificate $path Cert:\CurrentUser\My -Password $password
          Remove-Item $path
          $signtool = Get-Item "${env:ProgramFiles(x86)}\Windows Kits\10\bin\*\x64\signtool.exe" | Select-Object -Last 1
          $signtool.DirectoryName >> $env:GITHUB_PATH
          $options = "/sha1 $($certificate.Thumbprint) /fd SHA256 /tr http://timestamp.digicert.com /td SHA256"
          "WORKBENCH_SIGN_COMMAND=signtool sign $options" >> $env:GITHUB_ENV
      - run: python .ci/build-installer windows
      - name: Install, run the smoke test with no console, and uninstall
        run: |
          function Invoke-Program($path, $arguments) {
            $status = (Start-Process $path $arguments -Wait -PassThru).ExitCode
            if ($status -ne 0) { throw "$path exited with status $status" }
          }
          $directory = "$env:LOCALAPPDATA\Programs\Neural Workbench"
          Invoke-Program (Get-Item dist\*-setup.exe).FullName /S
          try {
            Invoke-Program "$directory\Neural Workbench.exe" "--smoke-test smoke-test\installed"
          } finally {
            Get-Content smoke-test\installed\smoke-test.log
          }
          Invoke-Program "$directory\Uninstall Neural Workbench.exe" /S
          if (Test-Path $directory) { throw "The uninstaller left $(Get-ChildItem $directory -Recurse)" }
      - name: Run the smoke test from the zip, in a terminal
        run: |
          Expand-Archive (Get-Item dist\*.zip).FullName "$env:RUNNER_TEMP\José Pérez"
          & "$env:RUNNER_TEMP\José Pérez\neural-workbench\workbench.exe" --smoke-test smoke-test\portable
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: smoke-test-windows
          path: smoke-test/
      - uses: actions/upload-artifact@v7
        with:
          name: installer-windows
          path: dist/
          compression-level: 0
          if-no-files-found: error

  macos:
    needs: version
    runs-on: macos-latest # Apple silicon
    timeout-minutes: 180 # notarisation can take over an hour
    env:
      HAS_CERTIFICATE: ${{ secrets.MACOS_CERTIFICATE != '' }}
      HAS_APPLE_ID: ${{ secrets.APPLE_ID != '' }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - name: Import the signing certificate
        if: env.HAS_CERTIFICATE == 'true'
        env:
          CERTIFICATE: ${{ secrets.MACOS_CERTIFICATE }}
          PASSWORD: ${{ secrets.MACOS_CERTIFICATE_PASSWORD }}
        run: |
          keychain="$RUNNER_TEMP/signing.keychain-db"
          security create-keychain -p "$PASSWORD" "$keychain"
          security set-keychain-settings "$keychain" # with no options, it never locks
          security unlock-keychain -p "$PASSWORD" "$keychain"
          base64 --decode <<< "$CERTIFICATE" > "$RUNNER_TEMP/certificate.p12"
          security import "$RUNNER_TEMP/certificate.p12" -k "$keychain" -P "$PASSWORD" -T /usr/bin/codesign
          rm "$RUNNER_TEMP/certificate.p12"
          security set-key-partition-list -S apple-tool:,apple: -s -k "$PASSWORD" "$keychain" > /dev/null
          security list-keychains -d user -s "$keychain" login.keychain
          # codesign accepts a part of the certificate's name.
          echo "WORKBENCH_SIGN_IDENTITY=Developer ID Application" >> "$GITHUB_ENV"
      - name: Store the notary service's credentials
        if: env.HAS_APPLE_ID == 'true'
        env:
          APPLE_ID: ${{ secrets.APPLE_ID }}
          TEAM_ID: ${{ secrets.APPLE_TEAM_ID }}
          PASSWORD: ${{ secrets.APPLE_APP_PASSWORD }}
        run: |
          xcrun notarytool store-credentials workbench --apple-id "$APPLE_ID" --team-id "$TEAM_ID" --password "$PASSWORD"
          echo "WORKBENCH_NOTARY_PROFILE=workbench" >> "$GITHUB_ENV"
      - run: python .ci/build-installer macos
      - name: Install from the disk image, and run the smoke test
        env:
          WORKBENCH_DEVICE: none # macOS runners report a GPU on which torch cannot compute
        run: |
          hdiutil attach dist/*.dmg -nobrowse -readonly -mountpoint "$RUNNER_TEMP/volume"
          ditto "$RUNNER_TEMP/volume/Neural Workbench.app" "/Applications/Neural Workbench.app"
          "/Applications/Neural Workbench.app/Contents/MacOS/workbench" --smoke-test smoke-test
          codesign --verify --deep --strict "/Applications/Neural Workbench.app"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: smoke-test-macos
          path: smoke-test/
      - uses: actions/upload-artifact@v7
        with:
          name: installer-macos
          path: dist/
          compression-level: 0
          if-no-files-found: error

  publish:
    if: github.event_name == 'push'
    needs: [linux-smoke-test, windows, macos]
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: installer-*
          merge-multiple: true
          path: dist
      - name: Attach the installers and their checksums to the release
        working-directory: dist
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum neural-workbench* > SHA256SUMS.txt
          if gh release view "$GITHUB_REF_NAME"; then
            gh release upload "$GITHUB_REF_NAME" ./* --clobber
          else
            gh release create "$GITHUB_REF_NAME" ./* --verify-tag --generate-notes
          fi
