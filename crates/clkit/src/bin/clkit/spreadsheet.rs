//! Names as CSV cells that a spreadsheet keeps as text.

use std::borrow::Cow;

/// What starts a formula, in ASCII and in the full-width forms that East Asian spreadsheets take for the same.
const FORMULA_MARKS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
/// Where a spreadsheet may start a new cell. Quotes are no protection from one that splits at another separator.
const SEPARATORS: [char; 6] = [',', ';', '\t', '|', '\r', '\n'];

/// Puts an apostrophe before each part of a name that a spreadsheet would run as a formula, whichever separator it
/// splits at. A negative whole number is none.
pub(crate) fn as_text(name: &str) -> Cow<'_, str> {
    if !name.contains(FORMULA_MARKS) || (name.starts_with('-') && name.parse::<i64>().is_ok()) {
        return name.into();
    }
    let mut guarded = String::new();
    for part in name.split_inclusive(SEPARATORS) {
        // A spreadsheet may trim blanks and strip quotes first.
        if part.trim_start_matches(|mark: char| mark.is_whitespace() || mark == '"').starts_with(FORMULA_MARKS) {
            guarded.push('\'');
        }
        guarded.push_str(part);
    }
    // Splitting at blanks is rare and dashes between words are common, so there only the plainest mark is guarded.
    guarded.replace(" =", " '=").replace(" ＝", " '＝").into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_formula_stays_text_wherever_a_cell_may_start() {
        let cases = [
            ("=1+1", "'=1+1"),
            ("x;=1+1", "x;'=1+1"),
            ("x\t=1+1", "x\t'=1+1"),
            ("\t=1", "\t'=1"),
            ("＝1+1", "'＝1+1"),
            ("a,@b; \"-c|＋d", "a,'@b;' \"-c|'＋d"),
            ("x =1+1", "x '=1+1"),
            ("-1+1", "'-1+1"),
        ];
        cases.into_iter().for_each(|(name, cell)| assert_eq!(as_text(name), cell));
    }

    #[test]
    fn other_names_are_left_alone() {
        ["-12", "a=b", "Stoke-on-Trent", "North - South", "x;y", ""]
            .into_iter()
            .for_each(|name| assert_eq!(as_text(name), name));
    }
}
