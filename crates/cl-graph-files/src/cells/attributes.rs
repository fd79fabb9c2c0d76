//! A cell that holds a Python dictionary, as networkx writes an edge's attributes: `{'weight': 2.5, 'line': 'Red'}`.

/// Whether a text is such a dictionary.
pub(crate) fn are_attributes(text: &str) -> bool {
    text == "{}" || ((text.starts_with("{'") || text.starts_with("{\"")) && text.ends_with('}'))
}

/// The value of a key, in any case. It is empty if there is none.
pub(crate) fn value<'a>(cell: &'a str, key: &str) -> &'a str {
    let find = |matches: fn(&str, &str) -> bool| entries(cell).find(|&(name, _)| matches(name, key));
    find(str::eq).or_else(|| find(str::eq_ignore_ascii_case)).map_or("", |(_, value)| value)
}

/// Each key and its value, without their quotes.
pub(crate) fn entries(cell: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut rest = if are_attributes(cell) { &cell[1..cell.len() - 1] } else { "" };
    std::iter::from_fn(move || {
        let (key, after_key) = split_outside_brackets(rest, ':')?;
        let value;
        (value, rest) = split_outside_brackets(after_key, ',').unwrap_or((after_key, ""));
        Some((bare(key), bare(value)))
    })
}

/// Splits at the first `mark` that is in no string, list or other nested value.
fn split_outside_brackets(text: &str, mark: char) -> Option<(&str, &str)> {
    let (mut depth, mut open_quote) = (0usize, None);
    let mut characters = text.char_indices();
    while let Some((index, character)) = characters.next() {
        match (open_quote, character) {
            (Some(_), '\\') => _ = characters.next(),
            (Some(quote), _) if character == quote => open_quote = None,
            (Some(_), _) => {}
            (None, '\'' | '"') => open_quote = Some(character),
            (None, '(' | '[' | '{') => depth += 1,
            (None, ')' | ']' | '}') => depth = depth.saturating_sub(1),
            (None, _) if character == mark && depth == 0 => return Some((&text[..index], &text[index + 1..])),
            (None, _) => {}
        }
    }
    None
}

/// NumPy 2 prints its numbers as `np.float64(2.5)`.
fn bare(value: &str) -> &str {
    let value = value.trim();
    let in_numpy_type = || value.strip_prefix("np.")?.split_once('(')?.1.strip_suffix(')');
    in_numpy_type().unwrap_or(value).trim_matches(['\'', '"'])
}
