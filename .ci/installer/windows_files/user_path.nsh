; Adds $INSTDIR to the user's PATH, or removes it. The value stays in a heap buffer, because NSIS's own
; strings would truncate it at 1024 characters.

!include LogicLib.nsh
!include WinMessages.nsh

!define CURRENT_USER_HANDLE -2147483647  ; HKEY_CURRENT_USER, which is sign-extended in a 64-bit process
!define /ifndef ERROR_FILE_NOT_FOUND 2
!define /ifndef REG_EXPAND_SZ 2
!define READ_UNEXPANDED_STRING 0x10000006  ; RRF_NOEXPAND | RRF_RT_REG_SZ | RRF_RT_REG_EXPAND_SZ
!define PATH_BUFFER_BYTES 131072  ; twice the limit of an environment variable
!define MAX_PATH_VALUE_BYTES 65536
!define BROADCAST_TIMEOUT_MS 2000

; ACTION is "add" or "remove". A value that cannot be read is left unchanged.
!macro UpdateUserPath ACTION
  ; The buffer $0 holds ";VALUE;", so that each entry has a separator on both sides. $1 points to VALUE.
  System::Call '*(&i${PATH_BUFFER_BYTES})p.r0'
  System::Call 'kernel32::lstrcpyW(pr0, w";")'
  IntPtrOp $1 $0 + 2
  System::Call 'advapi32::RegGetValueW(p${CURRENT_USER_HANDLE}, w"Environment", w"Path", \
    i${READ_UNEXPANDED_STRING}, *i.r2, pr1, *i${MAX_PATH_VALUE_BYTES})i.r3'
  ${If} $3 = ${ERROR_FILE_NOT_FOUND}
    StrCpy $2 ${REG_EXPAND_SZ}
  ${EndIf}
  ${If} $3 = 0
  ${OrIf} $3 = ${ERROR_FILE_NOT_FOUND}
    System::Call 'kernel32::lstrlenW(pr1)i.r3'
    ${If} $3 > 0
      System::Call 'kernel32::lstrcatW(pr0, w";")'
    ${EndIf}
    StrCpy $4 ";$INSTDIR;"
    System::Call 'shlwapi::StrStrIW(pr0, wr4)p.r5'
    !if ${ACTION} == add
      ${If} $5 P= 0
        StrCpy $4 "$INSTDIR;"
        System::Call 'kernel32::lstrcatW(pr0, wr4)'
        !insertmacro WriteUserPath
      ${EndIf}
    !else
      ${If} $5 P<> 0
        ; Moves the text from the entry's closing separator ($6) to its opening separator ($5).
        StrLen $3 ";$INSTDIR"
        IntOp $3 $3 * 2
        IntPtrOp $6 $5 + $3
        System::Call 'kernel32::lstrlenW(pr6)i.r3'
        IntOp $3 $3 + 1
        IntOp $3 $3 * 2
        System::Call 'kernel32::RtlMoveMemory(pr5, pr6, pr3)'
        !insertmacro WriteUserPath
      ${EndIf}
    !endif
  ${EndIf}
  System::Free $0
!macroend

; Writes the text at $1, without its final separator, as a value of type $2, and notifies Explorer.
!macro WriteUserPath
  System::Call 'kernel32::lstrlenW(pr1)i.r3'
  ${If} $3 = 0
    DeleteRegValue HKCU Environment Path
  ${Else}
    IntOp $3 $3 * 2
    IntPtrOp $4 $0 + $3
    System::Call '*$4(&i2 0)'  ; replaces the final separator with the terminator
    System::Call 'advapi32::RegSetKeyValueW(p${CURRENT_USER_HANDLE}, w"Environment", w"Path", ir2, pr1, ir3)'
  ${EndIf}
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=${BROADCAST_TIMEOUT_MS}
!macroend
