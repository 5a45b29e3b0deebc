<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-neural-workbench-project">
    <comment>Neural Workbench project</comment>
    <comment xml:lang="es">Proyecto de Neural Workbench</comment>
    <sub-class-of type="application/zip"/>
    <icon name="neural-workbench"/>
    <glob pattern="*.wbproj"/>
  </mime-type>
  <mime-type type="application/x-neural-workbench-lesson">
    <comment>Neural Workbench lesson</comment>
    <comment xml:lang="es">Lección de Neural Workbench</comment>
    <sub-class-of type="text/plain"/>
    <icon name="neural-workbench"/>
    <glob pattern="*.wblesson"/>
  </mime-type>
</mime-info>
