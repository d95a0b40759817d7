; The Windows setup program. It installs for one user, so it needs no administrator.
; Defined by windows.py: VERSION, FOLDER (the frozen program), ICON and OUT.
Target amd64-unicode
Name "tdapp"
OutFile "${OUT}"
InstallDir "$LOCALAPPDATA\Programs\tdapp"
RequestExecutionLevel user
ManifestDPIAware true
SetCompressor /SOLID lzma
BrandingText "tdapp ${VERSION}"
VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName "tdapp"
VIAddVersionKey FileDescription "tdapp setup"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey LegalCopyright ""

!include MUI2.nsh
!include LogicLib.nsh
!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_WELCOMEPAGE_TEXT "tdapp runs and rates Scrabble tournaments.$\n$\nThis puts it in your Start menu. Any databases that you have stay as they are."
!define MUI_FINISHPAGE_RUN "$INSTDIR\tdappw.exe"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "This removes the program. Your databases and their backups stay."
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

!define CLASSES "Software\Classes"
!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\tdapp"

; Only our own files, by name: someone may have saved a database in this folder.
!macro RemoveProgram
    ${Do}
        ClearErrors
        Delete "$INSTDIR\tdappw.exe"
        Delete "$INSTDIR\tdapp.exe"
        ${IfNot} ${Errors}
            ${Break}
        ${EndIf}
        MessageBox MB_RETRYCANCEL "tdapp is open. Close it, then choose Retry." /SD IDCANCEL IDRETRY +2
        Abort
    ${Loop}
    RMDir /r "$INSTDIR\_internal"
!macroend

!macro TellExplorer
    System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Section
    !insertmacro RemoveProgram
    SetOutPath "$INSTDIR"
    File /r "${FOLDER}/*"
    WriteUninstaller "$INSTDIR\uninstall.exe"
    SetOutPath "$DOCUMENTS"
    CreateShortcut "$SMPROGRAMS\tdapp.lnk" "$INSTDIR\tdappw.exe"

    WriteRegStr HKCU "${CLASSES}\.tdapp" "" "tdapp.database"
    WriteRegStr HKCU "${CLASSES}\tdapp.database" "" "tdapp database"
    WriteRegStr HKCU "${CLASSES}\tdapp.database\DefaultIcon" "" "$INSTDIR\tdappw.exe,0"
    WriteRegStr HKCU "${CLASSES}\tdapp.database\shell\open\command" "" '"$INSTDIR\tdappw.exe" "%1"'
    !insertmacro TellExplorer

    WriteRegStr HKCU "${LISTING}" DisplayName "tdapp"
    WriteRegStr HKCU "${LISTING}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${LISTING}" DisplayIcon "$INSTDIR\tdappw.exe,0"
    WriteRegStr HKCU "${LISTING}" UninstallString '"$INSTDIR\uninstall.exe"'
    WriteRegDWORD HKCU "${LISTING}" NoModify 1
    WriteRegDWORD HKCU "${LISTING}" NoRepair 1
SectionEnd

Section Uninstall
    !insertmacro RemoveProgram
    Delete "$INSTDIR\uninstall.exe"
    RMDir "$INSTDIR"
    Delete "$SMPROGRAMS\tdapp.lnk"
    DeleteRegKey HKCU "${CLASSES}\.tdapp"
    DeleteRegKey HKCU "${CLASSES}\tdapp.database"
    DeleteRegKey HKCU "${LISTING}"
    !insertmacro TellExplorer
SectionEnd
