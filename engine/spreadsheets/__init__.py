"""The rows of a table as people keep it: CSV, a workbook, Markdown, a list or Foundry's JSON.

Libraries read the structure, and every format gives the same `Sheet`. What the rows mean is left
to the reader of a table, a deck or a pack.
"""
