#!/usr/bin/python3
"""A GTK window that counts clicks on the screen and in the file that its argument names."""

import sys
from pathlib import Path

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk  # noqa: E402

SLOW_DIALOG_MS: int = 1500


class Buttons(Gtk.Window):
    def __init__(self, log: Path) -> None:
        super().__init__(title="Счётчик", default_width=640, default_height=400, border_width=24)
        self.log: Path = log
        self.clicks: int = 0
        self.label: Gtk.Label = Gtk.Label(label="Нажатий: 0")
        row = Gtk.Box(spacing=40, homogeneous=True)
        for caption, handler in (("Левая", self.count), ("Правая", self.count), ("Отчёт", self.report_later)):
            button = Gtk.Button(label=caption)
            button.connect("clicked", handler)
            row.add(button)
        column = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=40)
        column.add(row)
        column.add(self.label)
        self.add(column)

    def count(self, _: Gtk.Button) -> None:
        self.clicks += 1
        self.label.set_text(f"Нажатий: {self.clicks}")
        self.log.write_text(str(self.clicks))

    def report_later(self, _: Gtk.Button) -> None:
        # A timer, so that the window goes on answering and nothing shows that it is at work.
        GLib.timeout_add(SLOW_DIALOG_MS, self.report)

    def report(self) -> bool:
        Gtk.MessageDialog(transient_for=self, modal=True, text="Расчёт завершён", buttons=Gtk.ButtonsType.OK).show()
        return GLib.SOURCE_REMOVE


Buttons(Path(sys.argv[1])).show_all()
Gtk.main()
