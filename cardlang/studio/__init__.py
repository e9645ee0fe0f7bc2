"""The workbench in the browser. The designer's files are its only store."""
