//! What two spellings of a name have in common.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

/// Removes white space, and the invisible characters that come with pasted or joined text.
#[inline]
pub fn trim(text: &str) -> &str {
    if let [first, .., last] = text.as_bytes()
        && first.is_ascii_graphic()
        && last.is_ascii_graphic()
    {
        return text;
    }
    text.trim_matches(|character: char| character.is_whitespace() || is_invisible(character))
}

fn is_invisible(character: char) -> bool {
    matches!(character, '\u{AD}' | '\u{200B}' | '\u{200E}' | '\u{200F}' | '\u{2060}' | '\u{FEFF}')
}

/// One form for all spellings that look the same: accents composed, and any run of white space one blank.
pub fn canonical(name: &str) -> Cow<'_, str> {
    if name.split(' ').all(|word| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_graphic())) {
        return name.into();
    }
    let spaced = trim(name).split_whitespace().collect::<Vec<_>>().join(" ");
    spaced.chars().filter(|&character| !is_invisible(character)).nfc().collect::<String>().into()
}

/// Without case, letter width, the shapes of apostrophes and dashes, and a last full stop.
pub(super) fn loose(name: &str) -> String {
    let name = canonical(name);
    let mut loose: String = if name.is_ascii() {
        name.to_ascii_lowercase()
    } else {
        let plain = |character| match character {
            '\u{2018}' | '\u{2019}' | '\u{2BC}' => Some('\''),
            '\u{2010}'..='\u{2015}' | '\u{2212}' => Some('-'),
            // The dot that Turkish İ leaves behind.
            '\u{307}' => None,
            other => Some(other),
        };
        // By way of capitals, so that ß is ss and both sigmas are one.
        name.nfkc().flat_map(char::to_uppercase).flat_map(char::to_lowercase).filter_map(plain).collect()
    };
    loose.truncate(loose.trim_end_matches(['.', ',']).len());
    if loose.is_empty() { name.into_owned() } else { loose }
}

/// Whether a name is a whole number in its shortest form, as nearly all names of a large graph are.
pub(super) fn is_plain_number(name: &str) -> bool {
    matches!(name.as_bytes(), [b'0'] | [b'1'..=b'9', ..]) && name.bytes().all(|byte| byte.is_ascii_digit())
}

/// One form for all spellings of a number, if the name is one. It works on the digits, since ids outgrow any float.
pub(super) fn as_number(name: &str) -> Option<String> {
    const MAX_EXPONENT: i32 = 30;
    let unsigned = name.strip_prefix(['-', '+']).unwrap_or(name);
    unsigned.starts_with(|first: char| first.is_ascii_digit() || first == '.').then_some(())?;
    let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let exponent = exponent.parse().ok().filter(|exponent| (-MAX_EXPONENT..=MAX_EXPONENT).contains(exponent))?;
    let digits = [whole, fraction].concat();
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let padding = "0".repeat(exponent.unsigned_abs() as usize);
    let padded = [&*padding, &digits, &padding].concat();
    let (whole, fraction) = padded.split_at((padding.len() + whole.len()).saturating_add_signed(exponent as isize));
    let (whole, fraction) = (whole.trim_start_matches('0'), fraction.trim_end_matches('0'));
    let sign = if name.starts_with('-') && [whole, fraction] != ["", ""] { "-" } else { "" };
    Some(
        [sign, if whole.is_empty() { "0" } else { whole }, if fraction.is_empty() { "" } else { "." }, fraction]
            .concat(),
    )
}

/// The whole number that a program wrote as a float: pandas' `2.0` or `2,0`, R's `1e+05`, NumPy's `2.000e+00`.
pub(super) fn as_whole_float(name: &str) -> Option<String> {
    let is_float = match name.split_once(['.', ',']) {
        _ if name.contains("e+") => true,
        // `1.000` may be a thousand, and `002.0` a code.
        Some((whole, zeros)) => {
            is_plain_number(whole.trim_start_matches('-'))
                && ![0, 3].contains(&zeros.len())
                && !zeros.contains(['e', 'E'])
        }
        None => false,
    };
    is_float.then(|| as_number(&name.replace(',', ".")))?.filter(|number| !number.contains('.'))
}

/// Whether a name could be a code: ASCII, with no blank.
pub(super) fn is_token(name: &str) -> bool {
    name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_+/=:".contains(&byte))
}

/// Whether names are plainly codes in which case counts: scrambled ones such as `x7Qb`, or more single characters than
/// one case has.
pub(super) fn are_codes<'a>(names: impl Iterator<Item = &'a str>) -> bool {
    let (mut all, mut scrambled, mut single) = (0, 0, 0);
    for name in names {
        all += 1;
        scrambled += usize::from(is_scrambled(name));
        single += usize::from(name.len() == 1);
    }
    single > 36 || (scrambled >= 2 && 8 * scrambled >= all)
}

/// Whether capitals, small letters and digits take turns more often than they do in words.
fn is_scrambled(name: &str) -> bool {
    let bytes = name.as_bytes();
    let kind = |byte: u8| (byte.is_ascii_uppercase(), byte.is_ascii_lowercase());
    let is_turn = |&[this, next]: &[u8; 2]| {
        let starts_a_word = this.is_ascii_uppercase() && next.is_ascii_lowercase();
        this.is_ascii_alphanumeric() && next.is_ascii_alphanumeric() && kind(this) != kind(next) && !starts_a_word
    };
    is_token(name)
        && bytes.iter().any(u8::is_ascii_uppercase)
        && bytes.iter().any(u8::is_ascii_lowercase)
        && 3 * bytes.array_windows().filter(|pair| is_turn(pair)).count() >= bytes.len()
}

/// Without case, spaces and punctuation, and short enough to compare quickly.
pub(super) fn comparable(name: &str) -> String {
    name.chars().filter(|character| character.is_alphanumeric()).flat_map(char::to_lowercase).take(64).collect()
}
