"""The numbers of units, buildings, upgrades and statuses as a spreadsheet, and its edits as a mod."""

from .exporting import export_sheet
from .importing import SheetChange, SheetImport, import_sheet
