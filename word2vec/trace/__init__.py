"""Training steps on one sentence, with every number kept.

`recording` runs the real layers and the real optimizer, and `answers` reads each loss's numbers.
`text` shows one step as lines. `page` puts many on a web page, with the tables that `phases` makes
and the words in `explanations`.
"""
