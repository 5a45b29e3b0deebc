; The installer uses Windows's display language, and the first language below if it has no translation.

!insertmacro MUI_LANGUAGE English
LangString DirectoryText ${LANG_ENGLISH} "$(^NameDA) will be installed for your account only, and needs no administrator. It replaces an earlier version, and keeps your projects and settings."
LangString FinishText ${LANG_ENGLISH} "Open $(^NameDA) from the Start menu, or double-click a project or a lesson.$\r$\n$\r$\nThe workbench command works in a new terminal."
LangString UninstallText ${LANG_ENGLISH} "$(^NameDA) will be removed. Your projects and settings will be kept, even those in this folder."
LangString RunningText ${LANG_ENGLISH} "$(^NameDA) is running. Save your work, close it, and click Retry."
LangString UnsupportedText ${LANG_ENGLISH} "${PRODUCT_NAME} needs 64-bit Windows 10, version 1809 or later."
LangString NotWritableText ${LANG_ENGLISH} "Your account cannot write to $INSTDIR. Choose another folder."
LangString UpgradeText ${LANG_ENGLISH} "Removing the installed version…"
LangString UpgradeFailedText ${LANG_ENGLISH} "The installed version could not be removed. Uninstall it in Settings, under Apps, and run this installer again."
LangString ProjectType ${LANG_ENGLISH} "Neural Workbench project"
LangString LessonType ${LANG_ENGLISH} "Neural Workbench lesson"

; These say "usted", as NSIS's own texts on the same pages do.
!insertmacro MUI_LANGUAGE SpanishInternational
!define SPANISH ${LANG_SPANISHINTERNATIONAL}
LangString DirectoryText ${SPANISH} "$(^NameDA) se instalará solo para su cuenta y no necesita permisos de administrador. Sustituye a una versión anterior y conserva sus proyectos y preferencias."
LangString FinishText ${SPANISH} "Abra $(^NameDA) desde el menú Inicio, o haga doble clic en un proyecto o en una lección.$\r$\n$\r$\nEl comando workbench funciona en un terminal nuevo."
LangString UninstallText ${SPANISH} "Se desinstalará $(^NameDA). Sus proyectos y preferencias se conservarán, incluso los que estén en esta carpeta."
LangString RunningText ${SPANISH} "$(^NameDA) está abierto. Guarde su trabajo, ciérrelo y pulse Reintentar."
LangString UnsupportedText ${SPANISH} "${PRODUCT_NAME} necesita Windows 10 de 64 bits, versión 1809 o posterior."
LangString NotWritableText ${SPANISH} "Su cuenta no puede escribir en $INSTDIR. Elija otra carpeta."
LangString UpgradeText ${SPANISH} "Quitando la versión instalada…"
LangString UpgradeFailedText ${SPANISH} "No se pudo quitar la versión instalada. Desinstálela en Configuración, en Aplicaciones, y vuelva a ejecutar este instalador."
LangString ProjectType ${SPANISH} "Proyecto de Neural Workbench"
LangString LessonType ${SPANISH} "Lección de Neural Workbench"
