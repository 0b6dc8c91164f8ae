<?xml version="1.0" encoding="UTF-8"?>
<!-- Other formats share these endings, so the first bytes decide. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-life-rle">
    <comment>Life pattern</comment>
    <sub-class-of type="text/plain"/>
    <icon name="lifescope"/>
    <glob pattern="*.rle"/>
    <glob pattern="*.rle3"/>
    <magic priority="20">
      <match type="string" offset="0" value="#N"/>
      <match type="string" offset="0" value="#C"/>
      <match type="string" offset="0" value="#O"/>
      <match type="string" offset="0" value="x ="/>
      <match type="string" offset="0" value="x="/>
      <match type="string" offset="0" value="3D version"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-life-macrocell">
    <comment>Life pattern as a tree</comment>
    <sub-class-of type="text/plain"/>
    <icon name="lifescope"/>
    <glob pattern="*.mc"/>
    <magic priority="20">
      <match type="string" offset="0" value="[M2]"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-life-cells">
    <comment>Life pattern as text</comment>
    <sub-class-of type="text/plain"/>
    <icon name="lifescope"/>
    <glob pattern="*.cells"/>
    <glob pattern="*.lif"/>
    <glob pattern="*.life"/>
    <magic priority="20">
      <match type="string" offset="0" value="!Name:"/>
      <match type="string" offset="0" value="#Life"/>
    </magic>
  </mime-type>
</mime-info>
