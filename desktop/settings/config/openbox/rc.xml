<?xml version="1.0" encoding="UTF-8"?>
<openbox_config xmlns="http://openbox.org/3.4/rc">
  <theme>
    <name>Oko</name>
    <titleLayout>LC</titleLayout>
    <animateIconify>no</animateIconify>
    <font place="ActiveWindow"><name>sans</name><size>11</size><weight>normal</weight></font>
    <font place="InactiveWindow"><name>sans</name><size>11</size><weight>normal</weight></font>
  </theme>
  <desktops><number>1</number><popupTime>0</popupTime></desktops>
  <focus><focusNew>yes</focusNew><followMouse>no</followMouse></focus>
  <resistance><strength>0</strength><screen_edge_strength>0</screen_edge_strength></resistance>
  <resize><popupShow>Never</popupShow></resize>
  <menu><file>menu.xml</file></menu>
  <!-- An empty section drops the built-in bindings: every key belongs to the application. -->
  <keyboard/>
  <mouse>
    <dragThreshold>3</dragThreshold>
    <doubleClickTime>500</doubleClickTime>
    <screenEdgeWarpTime>0</screenEdgeWarpTime>
    <context name="Client">
      <mousebind button="Left" action="Press"><action name="Focus"/><action name="Raise"/></mousebind>
      <mousebind button="Middle" action="Press"><action name="Focus"/><action name="Raise"/></mousebind>
      <mousebind button="Right" action="Press"><action name="Focus"/><action name="Raise"/></mousebind>
    </context>
    <context name="Titlebar">
      <mousebind button="Left" action="Press"><action name="Focus"/><action name="Raise"/></mousebind>
      <mousebind button="Left" action="Drag"><action name="Move"/></mousebind>
      <mousebind button="Left" action="DoubleClick"><action name="ToggleMaximize"/></mousebind>
    </context>
    <context name="Close">
      <mousebind button="Left" action="Click"><action name="Close"/></mousebind>
    </context>
  </mouse>
  <applications>
    <application class="*">
      <focus>yes</focus>
      <position force="no"><x>center</x><y>center</y></position>
    </application>
  </applications>
</openbox_config>
