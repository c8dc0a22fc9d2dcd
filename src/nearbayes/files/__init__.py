"""Reads and writes files, whatever they hold: text, tables, folders and zips."""
