//! Names as words, and lists of words.
//!
//! A list has blanks between its words, which are in lower case and without accents. A `*` stands for any letters, for
//! the languages that run words together.

use cl_graph::canonical;
use unicode_normalization::UnicodeNormalization;

/// The words of a name, in lower case and without accents: `FromNodeID` and `from_node_id` have the same three.
pub(crate) fn words(name: &str) -> Vec<String> {
    /// A longer text is no name.
    const MAX_CHARACTERS: usize = 400;
    let is_accent = |character: &char| ('\u{300}'..='\u{36F}').contains(character);
    let mut words: Vec<String> = Vec::new();
    let mut previous = ' ';
    for character in name.chars().take(MAX_CHARACTERS).nfkd().filter(|character| !is_accent(character)).nfc() {
        let continues = previous.is_alphanumeric()
            && previous.is_numeric() == character.is_numeric()
            && !(previous.is_lowercase() && character.is_uppercase());
        match words.last_mut() {
            _ if !character.is_alphanumeric() => {}
            Some(word) if continues => word.extend(character.to_lowercase()),
            _ => words.push(character.to_lowercase().collect()),
        }
        previous = character;
    }
    words
}

/// Header names match whatever their case and spacing.
pub(crate) fn same_name(a: &str, b: &str) -> bool {
    canonical(a).to_lowercase() == canonical(b).to_lowercase()
}

pub(super) fn is_among(list: &str, word: &str) -> bool {
    let fits = |known: &str| match (known.strip_prefix('*'), known.strip_suffix('*')) {
        (Some(_), Some(_)) => word.contains(known.trim_matches('*')),
        (Some(ending), None) => word.ends_with(ending),
        (None, Some(start)) => word.starts_with(start),
        (None, None) => word == known,
    };
    // Most cells are numbers or short codes, and this spares them the walk through a list.
    let may_be_compound = word.len() > 3 && !word.starts_with(|first: char| first.is_ascii_digit());
    (may_be_compound || list.contains(word)) && list.split(' ').any(fits)
}

pub(super) fn has_word_among(list: &str, name: &str) -> bool {
    words(name).iter().any(|word| is_among(list, word))
}

/// Whether a name, with its words run together, is in a list.
pub(super) fn is_name_among(list: &str, name: &str) -> bool {
    is_among(list, &words(name).concat())
}
