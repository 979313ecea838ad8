"""PBN: one reader for every dialect, and the writer of export format.

Text is cut into games and tags once (`lexer`, `games`, `inheritance`), and all else is done on
whole columns (`columns`). The other text formats are translated to PBN and come the same way.
"""
