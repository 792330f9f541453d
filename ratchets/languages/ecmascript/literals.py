"""Regexes for JavaScript's comments and literals."""

COMMENT = r"//[^\n\u2028\u2029]*+|/\*[\s\S][^/]*+(?:(?<!\*)/[^/]*+)*+/"
STRING = r""""[^"\\\n]*+(?:\\.[^"\\\n]*+)*+"|'[^'\\\n]*+(?:\\.[^'\\\n]*+)*+'"""
TEMPLATE_TEXT = r"[^`\\$]*+(?:(?:\\.|\$(?!\{))[^`\\$]*+)*+"
"""Up to the end of a template, or to its next substitution."""
REGEX = r"/(?:[^/\\\[\n]++|\\.|\[(?:[^\]\\\n]++|\\.)*+\])++/\w*+"
