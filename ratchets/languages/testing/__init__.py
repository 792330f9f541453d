"""What the readers of Python's and JavaScript's tests share.

They work on the lexer's mask and never parse: test files are long, and every branch that edits one has it read twice.
"""
