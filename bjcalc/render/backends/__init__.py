"""Blocks as terminal text, HTML, Markdown, PDF and workbooks, and the writing of files."""
