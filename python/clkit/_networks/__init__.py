"""`Network`, and what it needs to convert its arguments and its answers.

- The class: `_network` makes it, and each of `_tables`, `_questions`, `_loading` and `_centrality` adds questions.
- On the way in: `_nodes` and `_naming` turn names into positions; `_graphs`, `_edges` and `_demand` lay out arrays.
- On the way out: `_answers`, which `_labels` turns into data frames and `_display` prints.
"""
