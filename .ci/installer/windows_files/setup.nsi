; The per-user installer. windows.py passes the definitions that this file does not make.
; /S installs or uninstalls silently, and /D=DIRECTORY, as the last argument, selects the directory.

Unicode true
; Debian's NSIS has 64-bit stubs, which a Wine without 32-bit support can run. The official build has none.
!if /FileExists "${NSISDIR}/Stubs/lzma-amd64-unicode"
  Target amd64-unicode
!endif
SetCompressor lzma  ; not /SOLID, which would first unpack a second copy of every file to %TEMP%
RequestExecutionLevel user
ManifestDPIAware true
AllowSkipFiles off

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh
!include x64.nsh

!define WINDOW_EXECUTABLE "${PRODUCT_NAME}.exe"
!define UNINSTALLER "Uninstall ${PRODUCT_NAME}.exe"
!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\NeuralWorkbench"
!define MIN_WINDOWS_BUILD 17763  ; Windows 10 version 1809, the oldest that Qt 6 supports

Name "${PRODUCT_NAME}"
OutFile "${OUTPUT_PATH}"
InstallDir "$LOCALAPPDATA\Programs\${PRODUCT_NAME}"
InstallDirRegKey HKCU "${UNINSTALL_KEY}" InstallLocation
BrandingText "${PRODUCT_NAME} ${VERSION}"

VIProductVersion "${FILE_VERSION}"
VIAddVersionKey /LANG=0 CompanyName "${PUBLISHER}"
VIAddVersionKey /LANG=0 FileDescription "${PRODUCT_NAME} Setup"
VIAddVersionKey /LANG=0 FileVersion "${VERSION}"
VIAddVersionKey /LANG=0 LegalCopyright "© ${PUBLISHER}"
VIAddVersionKey /LANG=0 ProductName "${PRODUCT_NAME}"
VIAddVersionKey /LANG=0 ProductVersion "${VERSION}"

!ifdef SIGN_UNINSTALLER
  !uninstfinalize '$%WORKBENCH_SIGN_COMMAND% "%1"' = 0
!endif

!define MUI_ICON "${ICON_PATH}"
!define MUI_UNICON "${ICON_PATH}"
!define MUI_WELCOMEFINISHPAGE_BITMAP "${SIDEBAR_PATH}"
!define MUI_DIRECTORYPAGE_TEXT_TOP "$(DirectoryText)"
!define MUI_PAGE_CUSTOMFUNCTION_LEAVE RequireWritableDirectory
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!define MUI_FINISHPAGE_TEXT "$(FinishText)"
!define MUI_FINISHPAGE_TEXT_LARGE
!define MUI_FINISHPAGE_TITLE_3LINES
!define MUI_FINISHPAGE_RUN
!define MUI_FINISHPAGE_RUN_FUNCTION OpenWindow
!insertmacro MUI_PAGE_FINISH
!define MUI_UNCONFIRMPAGE_TEXT_TOP "$(UninstallText)"
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES

!include messages.nsh
!include user_path.nsh

!macro RegisterFileType EXTENSION PROGRAM_ID DESCRIPTION
  WriteRegStr HKCU "Software\Classes\${EXTENSION}" "" "${PROGRAM_ID}"
  WriteRegStr HKCU "Software\Classes\${PROGRAM_ID}" "" "${DESCRIPTION}"
  WriteRegStr HKCU "Software\Classes\${PROGRAM_ID}\DefaultIcon" "" "$INSTDIR\${WINDOW_EXECUTABLE},0"
  WriteRegStr HKCU "Software\Classes\${PROGRAM_ID}\shell\open\command" "" '"$INSTDIR\${WINDOW_EXECUTABLE}" "%1"'
!macroend

; Keeps EXTENSION's association if another program has taken it.
!macro UnregisterFileType EXTENSION PROGRAM_ID
  ReadRegStr $0 HKCU "Software\Classes\${EXTENSION}" ""
  ${If} $0 == "${PROGRAM_ID}"
    DeleteRegValue HKCU "Software\Classes\${EXTENSION}" ""
    DeleteRegKey /ifempty HKCU "Software\Classes\${EXTENSION}"
  ${EndIf}
  DeleteRegKey HKCU "Software\Classes\${PROGRAM_ID}"
!macroend

; Aborts unless the user closes the program at PATH. Windows denies write access to a running executable.
!macro RequireNotRunning PATH
  ${DoWhile} ${FileExists} "${PATH}"
    ClearErrors
    FileOpen $0 "${PATH}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(RunningText)" /SD IDCANCEL IDCANCEL`
      Abort
    ${EndIf}
  ${Loop}
!macroend

!macro RequireProgramClosed DIRECTORY
  !insertmacro RequireNotRunning "${DIRECTORY}\${WINDOW_EXECUTABLE}"
  !insertmacro RequireNotRunning "${DIRECTORY}\workbench.exe"
!macroend

Function .onInit
  ${IfNot} ${RunningX64}
  ${OrIfNot} ${AtLeastBuild} ${MIN_WINDOWS_BUILD}
    MessageBox MB_OK|MB_ICONSTOP "$(UnsupportedText)" /SD IDOK
    Abort
  ${EndIf}
FunctionEnd

Function RequireWritableDirectory
  ClearErrors
  CreateDirectory $INSTDIR
  GetTempFileName $0 $INSTDIR
  ${If} ${Errors}
    MessageBox MB_OK|MB_ICONEXCLAMATION "$(NotWritableText)" /SD IDOK
    Abort
  ${EndIf}
  Delete $0
FunctionEnd

; The previous version's uninstaller has the list of its files, so none of its libraries remains.
Function UninstallPreviousVersion
  ReadRegStr $1 HKCU "${UNINSTALL_KEY}" InstallLocation
  ${If} $1 == ""
    StrCpy $1 $INSTDIR
  ${EndIf}
  ${If} ${FileExists} "$1\${UNINSTALLER}"
    !insertmacro RequireProgramClosed $1
    DetailPrint "$(UpgradeText)"
    ClearErrors
    ExecWait '"$1\${UNINSTALLER}" /S _?=$1'  ; with _?= it runs in place, and so cannot delete itself
    ${If} ${Errors}
      MessageBox MB_OK|MB_ICONSTOP "$(UpgradeFailedText)" /SD IDOK
      Abort
    ${EndIf}
    Delete "$1\${UNINSTALLER}"
    RMDir $1
  ${EndIf}
FunctionEnd

Function OpenWindow
  SetOutPath $DOCUMENTS  ; the working directory, in which the first file dialog opens
  Exec '"$INSTDIR\${WINDOW_EXECUTABLE}"'
FunctionEnd

Section "" MAIN_SECTION
  Call RequireWritableDirectory  ; a silent installation shows no directory page
  Call UninstallPreviousVersion
  SetOutPath $INSTDIR

  ; The uninstaller comes first, so that an interrupted installation can be removed.
  WriteUninstaller "$INSTDIR\${UNINSTALLER}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName "${PRODUCT_NAME}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "$INSTDIR\${WINDOW_EXECUTABLE},0"
  WriteRegStr HKCU "${UNINSTALL_KEY}" Publisher "${PUBLISHER}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" InstallLocation $INSTDIR
  WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\${UNINSTALLER}"'
  WriteRegStr HKCU "${UNINSTALL_KEY}" QuietUninstallString '"$INSTDIR\${UNINSTALLER}" /S'
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoModify 1
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoRepair 1
  SectionGetSize ${MAIN_SECTION} $0
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" EstimatedSize $0

  File /r "${BUNDLE_FILES}"

  SetOutPath $DOCUMENTS  ; the shortcut's working directory
  CreateShortcut "$SMPROGRAMS\${PRODUCT_NAME}.lnk" "$INSTDIR\${WINDOW_EXECUTABLE}"
  !insertmacro RegisterFileType .wbproj NeuralWorkbench.Project "$(ProjectType)"
  !insertmacro RegisterFileType .wblesson NeuralWorkbench.Lesson "$(LessonType)"
  ${RefreshShellIcons}
  !insertmacro UpdateUserPath add
SectionEnd

Section Uninstall
  !insertmacro RequireProgramClosed $INSTDIR
  !include "${REMOVAL_SCRIPT}"
  Delete "$INSTDIR\${UNINSTALLER}"
  RMDir $INSTDIR

  !insertmacro UpdateUserPath remove
  Delete "$SMPROGRAMS\${PRODUCT_NAME}.lnk"
  !insertmacro UnregisterFileType .wbproj NeuralWorkbench.Project
  !insertmacro UnregisterFileType .wblesson NeuralWorkbench.Lesson
  ${RefreshShellIcons}
  DeleteRegKey HKCU "${UNINSTALL_KEY}"
SectionEnd
