"""Sheets, fights and changes as plain data, for a report to show."""
